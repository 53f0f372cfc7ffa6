"""Uses a deployed stack once, through every HTTP function. It holds one browser for about a minute."""

import argparse
import copy
import json
import sys
import uuid
from typing import Any

import requests
from stack import Stack

# API Gateway cuts a buffered route at 29 s, so a longer call proves that its route streams.
LONG_CALL_SECONDS = 35


def check(what: str, held: bool, seen: object) -> None:
    if not held:
        sys.exit(f"FAILED  {what}: {str(seen)[:600]}")
    print(f"ok      {what}", flush=True)


class Client:
    def __init__(self, base: str, token: str, workspace: str) -> None:
        self.base = base
        self.headers = {
            "Authorization": f"Bearer {token}",
            "X-Workspace": workspace,
            "Accept": "application/json, text/event-stream",
        }

    def expect(self, what: str, method: str, path: str, body: object = None, status: int = 200) -> requests.Response:
        reply = requests.request(method, self.base + path, json=body, headers=self.headers, timeout=330)
        check(what, reply.status_code == status, f"{reply.status_code} {reply.text}")
        return reply

    def tool(self, name: str, arguments: dict[str, Any]) -> Any:
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        reply = self.expect(f"MCP takes a call to {name}", "POST", "/mcp", call).json()
        check(f"{name} works", "result" in reply and not reply["result"].get("isError"), reply)
        return json.loads(reply["result"]["content"][0]["text"])


def use_browser(stack: Stack, agent: Client, operator: Client, row: str) -> None:
    agent.expect("the Grid opens a browser", "POST", "/browser", {"script_timeout": LONG_CALL_SECONDS + 10})
    answer = agent.expect("the browser takes an action", "POST", "/browser/script", {"script": "return 6 * 7"}).json()
    check("its result is right", answer["result"] == 42, answer)

    link = agent.tool("screenshot", {})["file"]["url"]
    check("the screenshot's link is on the API", link.startswith(stack.api_url), link)
    image = requests.get(link, timeout=60)
    check("the link serves the PNG from S3", image.content.startswith(b"\x89PNG"), f"{image.status_code} {image.text}")

    shown = operator.expect("the admin API has the workspace", "GET", row).json()
    check("the row is live and shows what was sent", shown["live"] and bool(shown["sent"]), shown["live"])

    if stack.emulator:
        print("skipped streaming and CloudFront, which the emulator lacks")
    else:
        wait = {"script": f"await new Promise((done) => setTimeout(done, {LONG_CALL_SECONDS * 1000}))"}
        agent.expect(f"a call can last {LONG_CALL_SECONDS} s", "POST", "/browser/script", wait)
        site = copy.deepcopy(operator)
        site.base = site.headers["Origin"] = stack.outputs["SiteUrl"]
        site.expect("CloudFront serves the admin site", "GET", "/")
        site.expect("CloudFront passes the admin API on", "GET", row)
    agent.expect("the browser ends", "DELETE", "/browser")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stack", required=True)
    stack = Stack(parser.parse_args().stack)
    check(f"the stack {stack.name} is deployed", bool(stack.outputs), "run make deploy")

    workspace = f"smoke-{uuid.uuid4().hex[:8]}"
    row = f"/admin/workspaces/{workspace}"
    agent = Client(stack.api_url, stack.secret("CallerTokenSecret")["AUTH_TOKEN"], workspace)
    operator = Client(stack.api_url, stack.secret("AdminTokenSecret")["ADMIN_TOKEN"], workspace)

    agent.expect("the stores and the Grid are ready", "GET", "/ready")
    Client(stack.api_url, "wrong", workspace).expect("a wrong token is refused", "POST", "/browser", {}, status=401)
    agent.expect("an agent's token opens no admin route", "GET", "/admin/workspaces", status=401)
    try:
        use_browser(stack, agent, operator, row)
    finally:
        removed = requests.delete(operator.base + row, headers=operator.headers, timeout=60)
    check("the workspace is removed", removed.ok, f"{removed.status_code} {removed.text}")


if __name__ == "__main__":
    main()
