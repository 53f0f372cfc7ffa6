"""Reads a SAM template as JSON, and prints the CloudFormation template that AWS's transform makes of it."""

import json
import sys

from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator

template = json.load(sys.stdin)
for name, resource in template["Resources"].items():
    if resource["Type"] == "AWS::Serverless::Function":
        # What `sam deploy` does once it has uploaded the zip.
        resource["Properties"]["CodeUri"] = f"s3://artifacts/{name}.zip"
json.dump(Translator(None, Parser()).translate(template, {}), sys.stdout, indent=1)
