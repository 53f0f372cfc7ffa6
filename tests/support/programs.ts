import { execFileSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

export const BROWSERS = ["chrome", "firefox"] as const;
export type BrowserName = (typeof BROWSERS)[number];

export const ROOT = path.resolve(import.meta.dirname, "../..");
/** Where infra/setup puts what it installs. */
export const CACHE = process.env.GRIDWRIGHT_CACHE ?? path.join(homedir(), ".cache/gridwright");
export const BINARY =
  process.env.GRIDWRIGHT_BIN ??
  path.join(process.env.CARGO_TARGET_DIR ?? path.join(CACHE, "target"), "debug/gridwright");
export const SELENIUM_JAR = process.env.SELENIUM_JAR ?? path.join(CACHE, "selenium-server-4.48.0.jar");

/** Chrome contacts Google at every start unless told not to. */
export const QUIET_CHROME = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
];

/** The first of these programs that is installed, in the cache or on PATH. */
export function program(...names: string[]): string {
  const folders = [path.join(CACHE, "conda/bin"), ...(process.env.PATH ?? "").split(path.delimiter)];
  const found = names.flatMap((name) => folders.map((folder) => path.resolve(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} is not installed: run \`make tools\``);
  return found;
}

export function browserBinary(browser: BrowserName): string {
  return browser === "chrome"
    ? program("chromium", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
    : // geckodriver refuses a wrapper script, which is what conda-forge calls `firefox`.
      realpathSync(program("FirefoxApp/firefox", "/Applications/Firefox.app/Contents/MacOS/firefox", "firefox"));
}

export function driverBinary(browser: BrowserName): string {
  return program(browser === "chrome" ? "chromedriver" : "geckodriver");
}

/** The installed browser's major version, such as "156". */
export function majorVersion(browser: BrowserName): string {
  const banner = execFileSync(browserBinary(browser), ["--version"], { encoding: "utf8", stdio: "pipe" });
  const major = /(\d+)\.\d/.exec(banner)?.[1];
  if (!major) throw new Error(`no version in ${JSON.stringify(banner)}`);
  return major;
}
