"""Run in a server's environment: adds members to a team whose clean units are published without a person."""

import sys

import django

import cq_site  # noqa: F401 - names the settings


def add_members(count: int) -> None:
    from accounts.keys import issue_key
    from accounts.people import add_user, ensure_organization
    from knowledge.models import Space
    from knowledge.spaces import organization_space, personal_space
    from review.entry.proposals import propose

    team = ensure_organization("team")
    Space.objects.filter(pk=organization_space(team).pk).update(policy=Space.Policy.AUTO)
    for number in range(count):
        user = add_user(f"member{number}", team.slug)
        fields = {"summary": f"A note of {user}", "detail": "Every vote counts.", "action": "Vote.", "domains": ["own"]}
        print(issue_key(user, team, name="benchmark"), propose(user, personal_space(user), fields).unit.uid)


if __name__ == "__main__":
    django.setup()
    add_members(int(sys.argv[1]))
