from argparse import SUPPRESS, ArgumentParser, Namespace

from cq_client.cli.commands import uninstall
from cq_client.cli.each_host import add_host_arguments, carry_out
from cq_client.core.errors import InvalidInputError
from cq_client.install import obstacles
from cq_client.install.hosts import all_hosts
from cq_client.install.installer import Plan, is_on_machine, named
from cq_client.install.launcher import Launcher


def add_arguments(parser: ArgumentParser) -> None:
    add_host_arguments(parser, default="those found on this machine")
    parser.add_argument("--uninstall", action="store_true", help="the same as `cq uninstall`")
    parser.add_argument("--project", help=SUPPRESS)  # upstream's; none of its hosts takes it either


def run(args: Namespace) -> int:
    if args.project:
        raise InvalidInputError("--project", "cq installs for the user; a `.cq-disabled` file opts a project out")
    if args.uninstall:
        return uninstall.run(args)
    known = all_hosts(Launcher.current())
    names = args.hosts + args.target
    hosts = named(names, known) if names else list(filter(is_on_machine, known))
    if not hosts:
        print(f"No coding agent was found. Run `cq install HOST` for one of {', '.join(host.name for host in known)}.")
    changed = carry_out(hosts, Plan.to_install, args.dry_run)
    if any(changed.values()):
        print("Restart the agent to load cq. `cq doctor` checks the setup.")
    for host in hosts:
        if host.name in changed and not args.dry_run and (obstacle := host.obstacle()):
            print(f"{host.name}: {obstacle}")
    if changed and (advice := obstacles.server_only_in_shell()):
        print(advice)
    return int(len(changed) < len(hosts))
