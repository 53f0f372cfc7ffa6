"""Deploys the built functions and uploads the built admin site. GRID_URL comes from the environment."""

import argparse
import json
import mimetypes
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from stack import Stack

ROOT = Path(__file__).resolve().parents[2]


def read_parameters(pairs: list[str], stack: Stack) -> dict[str, str]:
    """A parameter that is left out keeps the value of the last deploy."""
    for pair in pairs:
        if "=" not in pair:
            sys.exit(f"{pair} is not a parameter: write Name=value, with a name from template.yaml.")
    parameters = dict(pair.split("=", 1) for pair in pairs)
    if grid_url := os.environ.get("GRID_URL", "").strip():
        parameters["GridUrl"] = grid_url
    if "GridUrl" not in parameters and not stack.outputs:
        sys.exit("The first deploy needs GRID_URL, such as http://user:password@grid.internal:4444. See docs/grid.md.")
    return parameters


def sam_deploy(stack: Stack, template: Path, parameters: dict[str, str]) -> None:
    # In a file, because other users can read a command line, and GridUrl holds a password.
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as overrides:
        json.dump(parameters, overrides)
        overrides.flush()
        command = [
            Path(sys.executable).with_name("sam"), "deploy",
            "--template-file", template,
            "--stack-name", stack.name,
            "--region", stack.session.region_name,
            "--parameter-overrides", f"file://{overrides.name}",
            "--capabilities", "CAPABILITY_IAM",
            "--resolve-s3", "--no-confirm-changeset", "--no-fail-on-empty-changeset",
        ]  # fmt: skip
        if status := subprocess.call(command, env={**os.environ, "SAM_CLI_TELEMETRY": "0"}):
            sys.exit(status)


def upload_site(stack: Stack, site: Path) -> None:
    """Assets have hashed names, and old ones stay for pages that are open. The page goes last, once they are there."""
    s3 = stack.session.client("s3")
    files = [file for file in site.rglob("*") if file.is_file()]
    for file in sorted(files, key=lambda file: file.name == "index.html"):
        key = file.relative_to(site).as_posix()
        s3.put_object(
            Bucket=stack.outputs["SiteBucket"],
            Key=key,
            Body=file.read_bytes(),
            ContentType=mimetypes.guess_type(key)[0] or "application/octet-stream",
            CacheControl="max-age=31536000, immutable" if key.startswith("assets/") else "no-cache",
        )


def report(stack: Stack) -> None:
    def read_command(output: str) -> str:
        options = f"--region {stack.session.region_name} --query SecretString --output text"
        return f"aws secretsmanager get-secret-value {options} --secret-id {stack.outputs[output]}"

    print(f"""
MCP URL      {stack.api_url}/mcp?workspace=<name>
Admin site   {stack.outputs["SiteUrl"]}

Read the agents' token:
  {read_command("CallerTokenSecret")}
Read the operators' token:
  {read_command("AdminTokenSecret")}

Check the deployment with: make smoke STACK={stack.name}""")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stack", required=True)
    parser.add_argument("--template", type=Path, default=ROOT / "template.yaml")
    parser.add_argument("--site", type=Path, default=ROOT / "ui/dist")
    parser.add_argument("--check", action="store_true", help="only check the credentials and parameters")
    parser.add_argument("parameters", nargs="*", metavar="Name=value")
    args = parser.parse_args()

    stack = Stack(args.stack)
    parameters = read_parameters(args.parameters, stack)
    if args.check:
        return
    if not (args.site / "index.html").is_file():
        sys.exit(f"{args.site} holds no built site. Run make deploy.")
    sam_deploy(stack, args.template, parameters)
    stack.outputs = stack.read_outputs()
    upload_site(stack, args.site)
    report(stack)


if __name__ == "__main__":
    main()
