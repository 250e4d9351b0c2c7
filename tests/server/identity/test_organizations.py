"""Who gets an account, and who gets into an organization."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import organizations
from accounts.identities import Claims, connect, user_for
from accounts.keys import InvalidKeyError, authenticate, issue_key
from accounts.models import Admission, Invitation, User
from accounts.people import add_user, deactivate
from cq_client.core.errors import ConflictError, InvalidInputError, NotAllowedError

ZOE = Claims("https://id.example.com", "1", "zoe@acme.example", ["Zoe@Acme.example"], ["engineers"])


def slugs(user):
    return sorted(user.memberships.values_list("organization__slug", flat=True))


def admit(admin, kind, value):
    organizations.add_admission(admin.memberships.get(), kind, value)
    Admission.objects.update(approved=True)


def invitation_by(admin, places=1):
    link = organizations.invite(admin.memberships.get(), "reviewer", 7, places)
    return link.split("/")[-2]


def test_by_default_a_stranger_needs_an_invitation_and_only_operators_make_organizations(boss, operator):
    with pytest.raises(NotAllowedError, match="no account here"):
        user_for(ZOE)
    assert slugs(user_for(ZOE, organizations.find_invitation(invitation_by(boss)))) == ["acme"]
    with pytest.raises(NotAllowedError, match="only operators"):
        organizations.create_organization(boss, "new", "New")
    assert organizations.create_organization(operator, "New", "New").slug == "new"


def test_closed_sign_up_admits_nobody(boss, settings):
    settings.SIGNUP = "closed"
    admit(boss, "group", "engineers")
    with pytest.raises(NotAllowedError, match="no account here"):
        user_for(ZOE, organizations.find_invitation(invitation_by(boss)))


def test_with_no_provider_an_invitation_makes_an_account_under_a_free_name(boss, client):
    page = f"/invitations/{invitation_by(boss)}/"
    for name, problem in (("BOSS", "is taken"), ("Admin", "is taken"), ("deleted:a", "Enter a valid username")):
        assert problem in client.post(page, {"form": "newcomer", "username": name}).text
    assert "You are a member of acme" in client.post(page, {"form": "newcomer", "username": "zoe"}, follow=True).text
    assert User.objects.exclude(pk=boss.pk).get().memberships.get().role == "reviewer"
    client.logout()
    assert client.post(page, {"form": "newcomer", "username": "second"}).status_code == 403


@pytest.mark.parametrize(("name", "value"), [("SIGNUP", "closed"), ("OIDC_ISSUER", ZOE.issuer)])
def test_a_name_alone_is_no_way_around_a_provider_or_closed_sign_up(boss, client, settings, name, value):
    setattr(settings, name, value)
    reply = client.post(f"/invitations/{invitation_by(boss)}/", {"form": "newcomer", "username": "zoe"})
    assert "Choose a name" not in reply.text
    assert list(User.objects.all()) == [boss]


@pytest.mark.parametrize("slug", ["ACME", "commons", "Personal", "two words"])
def test_a_slug_must_be_free(boss, settings, slug):
    settings.CREATE_ORGANIZATIONS = "anyone"
    with pytest.raises(InvalidInputError, match="slug"):
        organizations.create_organization(boss, slug, "New")


def test_an_account_is_its_issuer_and_subject(boss, settings):
    settings.SIGNUP = "open"
    zoe = user_for(ZOE)
    assert (zoe.username, slugs(zoe)) == ("zoe", [])
    assert user_for(ZOE._replace(name="other", verified_emails=[])) == zoe
    assert user_for(ZOE._replace(subject="2")).username == "zoe-2"
    assert user_for(ZOE._replace(issuer="https://github.com", name="BOSS")).username == "BOSS-2"
    assert user_for(ZOE._replace(subject="3", name="张")).username == "user"
    deactivate(zoe)
    with pytest.raises(NotAllowedError, match="deactivated"):
        user_for(ZOE)


def test_an_added_user_connects_one_provider(boss, author):
    assert connect(boss, ZOE) == user_for(ZOE) == boss
    for user, claims in ((author, ZOE), (boss, ZOE._replace(issuer="https://github.com"))):
        with pytest.raises(ConflictError):
            connect(user, claims)


def test_a_rule_admits_nobody_before_an_operator_approves(boss, operator, session_of):
    rule = organizations.add_admission(boss.memberships.get(), "domain", "@ACME.example")
    with pytest.raises(NotAllowedError):
        user_for(ZOE)
    session_of(operator).post(f"/admin/accounts/admission/{rule.pk}/change/", {"approved": "on"})
    assert slugs(user_for(ZOE)) == ["acme"]
    for email in ("zoe@sub.acme.example", "zoe@notacme.example", "acme.example@example.com"):
        assert slugs(user_for(ZOE._replace(verified_emails=[email]))) == []


def test_each_sign_in_rereads_the_rules_and_leaves_other_memberships(boss):
    admit(boss, "group", "engineers")
    admit(boss, "domain", "acme.example")
    zoe = user_for(ZOE)
    add_user("zoe", "club")
    organizations.set_role(zoe.memberships.get(organization__slug="acme"), "reviewer")
    for claims in (ZOE._replace(groups=[]), ZOE._replace(verified_emails=[])):
        assert user_for(claims).memberships.get(organization__slug="acme").role == "reviewer"
    left = user_for(ZOE._replace(groups=[], verified_emails=[]))
    assert (slugs(left), left.vouched_until) == (["club"], None)


def test_an_api_key_does_not_outlast_the_providers_word(boss):
    admit(boss, "group", "engineers")
    key = issue_key(zoe := user_for(ZOE), None, name="kept after leaving", days=365)
    assert abs(zoe.vouched_until - timezone.now() - timedelta(days=30)) < timedelta(minutes=1)
    User.objects.filter(pk=zoe.pk).update(vouched_until=timezone.now())
    with pytest.raises(InvalidKeyError, match="sign in again"):
        authenticate(key)
    assert user_for(ZOE) == authenticate(key).user


def test_an_invitation_has_so_many_places(boss, author, outsider, operator, session_of):
    page = f"/invitations/{invitation_by(boss)}/"
    session_of(outsider).get(page)
    assert slugs(outsider) == ["other"]
    for user in (author, outsider, operator):
        session_of(user).post(page)
    roles = boss.memberships.get().organization.memberships.values_list("user__username", "role")
    assert dict(roles) == {"boss": "admin", "author": "member", "outsider": "reviewer"}


@pytest.mark.parametrize(
    "ending",
    [
        lambda boss: Invitation.objects.update(expires_at=timezone.now()),
        lambda boss: boss.memberships.update(role="member"),
        lambda boss: boss.memberships.all().delete(),
        deactivate,
    ],
)
def test_an_invitation_ends_with_its_time_or_its_maker(boss, ending):
    secret = invitation_by(boss)
    assert organizations.find_invitation(secret)
    ending(boss)
    assert organizations.find_invitation(secret) is None


def test_the_last_admin_stays(boss, author):
    own = boss.memberships.get()
    for leaving in (lambda: organizations.set_role(own, "member"), lambda: organizations.remove_member(own)):
        with pytest.raises(ConflictError, match="only admin"):
            leaving()
    organizations.set_role(author.memberships.get(), "admin")
    organizations.remove_member(own)
    assert slugs(boss) == []


def test_an_operator_manages_others_but_cannot_let_themselves_in(operator, author, session_of):
    page = session_of(operator)
    page.post("/admin/accounts/user/add/", {"username": "newcomer", "commons_role": "member"})
    newcomer = User.objects.get(username="newcomer")
    for user in (operator, newcomer):
        fields = {"user": user.username, "organization": "acme", "role": "admin"}
        page.post("/admin/accounts/membership/add/", fields)
    assert (slugs(operator), slugs(newcomer)) == ([], ["acme"])
    page.post("/admin/accounts/user/", {"action": "deactivate", "_selected_action": [operator.pk, author.pk]})
    assert list(User.objects.filter(is_active=False)) == [author]
