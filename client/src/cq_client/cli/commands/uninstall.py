from argparse import ArgumentParser, Namespace

from cq_client.cli.each_host import add_host_arguments, carry_out
from cq_client.install.hosts import Host, all_hosts
from cq_client.install.installer import Plan, has_cq, named
from cq_client.install.launcher import Launcher


def add_arguments(parser: ArgumentParser) -> None:
    add_host_arguments(parser, default="all that have cq")


def run(args: Namespace) -> int:
    known = all_hosts(Launcher.current())
    installed = list(filter(has_cq, known))
    names = args.hosts + args.target
    hosts = named(names, known) if names else installed
    if not hosts:
        print("cq is not installed in any coding agent.")
    skill_users = {host.name for host in installed if host.shares_skill}

    def plan_for(host: Host) -> Plan:
        plan = Plan.to_uninstall(host, with_skill=skill_users == {host.name})
        skill_users.discard(host.name)
        return plan

    return int(len(carry_out(hosts, plan_for, args.dry_run)) < len(hosts))
