import json
from argparse import ArgumentParser, Namespace

from cq_client.cli import common
from cq_client.install import texts


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", choices=texts.PROMPTS)
    common.add_format(parser)


def run(args: Namespace) -> None:
    text = texts.prompt(args.name)
    print(json.dumps({"prompt": text}) if args.format == "json" else text.rstrip())
