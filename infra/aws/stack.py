"""A deployed stack, as the deploy and smoke commands see it. They run on the SAM CLI's Python, which has boto3."""

import json
import os
import sys
from urllib.parse import urlsplit

import boto3
from botocore.exceptions import BotoCoreError, ClientError


class Stack:
    def __init__(self, name: str) -> None:
        self.name = name
        # boto3 reads only AWS_DEFAULT_REGION; the AWS CLI prefers AWS_REGION.
        self.session = boto3.Session(region_name=os.environ.get("AWS_REGION"))
        self.emulator = os.environ.get("AWS_ENDPOINT_URL")
        self.outputs = self.read_outputs()

    def read_outputs(self) -> dict[str, str]:
        """Empty until a deploy has succeeded."""
        try:
            stack = self.session.client("cloudformation").describe_stacks(StackName=self.name)["Stacks"][0]
        except (BotoCoreError, ClientError) as error:
            if "does not exist" in str(error):
                return {}
            sys.exit(f"Cannot read the stack {self.name}: {error}\nSet AWS_PROFILE and AWS_REGION as for the AWS CLI.")
        return {output["OutputKey"]: output["OutputValue"] for output in stack.get("Outputs", [])}

    def secret(self, output: str) -> dict[str, str]:
        secret = self.session.client("secretsmanager").get_secret_value(SecretId=self.outputs[output])
        return json.loads(secret["SecretString"])

    @property
    def api_url(self) -> str:
        url = self.outputs["ApiUrl"]
        if not self.emulator:
            return url
        # The output names AWS's host even there.
        api = urlsplit(url)
        return f"{self.emulator}/_aws/execute-api/{api.netloc.split('.')[0]}{api.path}"
