# A Selenium Grid on one machine. See docs/grid.md.
#   GRID_PASSWORD=... VNC_PASSWORD=... docker compose -f infra/grid/compose.yaml up -d
name: gridwright-grid

x-node: &node
  shm_size: 2gb
  restart: unless-stopped
  depends_on: [hub]
  environment:
    SE_EVENT_BUS_HOST: hub
    SE_NODE_ENABLE_MANAGED_DOWNLOADS: "true"
    # Browsers on one node share its display, its clipboard and its files.
    SE_NODE_MAX_SESSIONS: "1"
    SE_ENABLE_TRACING: "false"
    # The live view needs a node that reports VNC. Nothing connects to it, but a page could, on localhost.
    SE_VNC_PASSWORD: ${VNC_PASSWORD:?set VNC_PASSWORD to any random text}
    SE_VNC_VIEW_ONLY: "true"

services:
  hub:
    image: selenium/hub:${SELENIUM_VERSION:-4.48.0}
    restart: unless-stopped
    # Basic auth does not guard a session's BiDi socket, so publish this on a private address only.
    ports: ["${GRID_LISTEN:-127.0.0.1:4444}:4444"]
    environment:
      SE_ROUTER_USERNAME: gridwright
      SE_ROUTER_PASSWORD: ${GRID_PASSWORD:?set GRID_PASSWORD}
      SE_ENABLE_TRACING: "false"
      # Seconds between attempts to place a queued session. The image's default is 15.
      SE_SESSION_RETRY_INTERVAL: "1"

  chrome:
    <<: *node
    image: selenium/node-chromium:${SELENIUM_VERSION:-4.48.0}
    scale: ${CHROME_NODES:-2}

  firefox:
    <<: *node
    image: selenium/node-firefox:${SELENIUM_VERSION:-4.48.0}
    scale: ${FIREFOX_NODES:-1}
