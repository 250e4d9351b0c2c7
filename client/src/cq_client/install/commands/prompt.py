"""`cq prompt`: print the skill or a command's prompt, for an agent that cq has no installer for."""

import argparse
import json

from cq_client.install import texts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=texts.PROMPTS)
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(args: argparse.Namespace) -> None:
    text = texts.prompt(args.name)
    print(json.dumps({"prompt": text}) if args.format == "json" else text.rstrip())
