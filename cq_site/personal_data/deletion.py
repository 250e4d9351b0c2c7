"""Deleting an account: its personal space goes, and what it shared stays without a name."""

import secrets

from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import Q

from accounts.models import Role, User
from accounts.organizations import require_another_admin
from cq_client.core.errors import ConflictError
from knowledge.index import unit_index
from knowledge.models import Revision, Space, Unit
from knowledge.spaces import advance_feed, lock_spaces, personal_space
from review.models import Dismissal


@transaction.atomic
def delete_account(user: User) -> None:
    """Every other mention of the user is a foreign key, which the deletion empties or follows."""
    # Found by key: a copy that someone else nominated to the commons carries the signature too.
    signed = Revision.objects.filter(signature__fingerprint__in=[key.fingerprint for key in user.signing_keys.all()])
    named = Unit.objects.filter(Q(author=user) | Q(current__in=signed), space__owner=None)
    touched = Q(pk__in=named.values("space")) | Q(pk__in=Space.objects.visible_to(user).filter(owner=None))
    own = personal_space(user)
    spaces = lock_spaces([own, *Space.objects.filter(touched)])  # before any user's row, as a ban does
    _require_successors(user)
    for space in spaces:
        if units := list(named.filter(space=space).only("pk")):
            for unit, sequence in zip(units, advance_feed(space.pk, len(units)), strict=True):
                unit.sequence = sequence  # so that every client replaces its copy
            Unit.objects.bulk_update(units, ["sequence"], batch_size=500)
    signed.update(signature=None)  # its key would name the signer
    user.votes.filter(unit__author=user, reason="").delete()  # without an author, these would begin to count
    _leave_stand_in(user)
    unit_index().clear(own.pk)
    unit_index().remove(list(named.filter(author=user, state=Unit.State.PENDING).values_list("pk", flat=True)))
    user.api_keys.update(name="")
    mentions = Q(object_repr=user.username) | Q(object_repr__startswith=f"{user} in ")
    LogEntry.objects.filter(mentions).update(object_repr="a deleted user")
    user.delete()


def _leave_stand_in(user: User) -> None:
    """Or deleting the account would put all that it brought in beyond a recall."""
    revisions, votes = user.revisions.filter(unit__space__owner=None), user.votes.filter(unit__space__owner=None)
    if not (revisions.exists() or votes.exists()):
        return
    stand_in = User(username=User.STAND_IN_PREFIX + secrets.token_hex(6), is_active=False)
    stand_in.banned_at = User.objects.get(pk=user.pk).banned_at
    stand_in.set_unusable_password()
    stand_in.save()
    revisions.update(author=stand_in)
    votes.update(voter=stand_in)
    user.nominations.update(nominator=stand_in)
    user.recalls.filter(key=None).update(contributor=stand_in)
    Dismissal.objects.filter(voter=user).update(voter=stand_in)


def _require_successors(user: User) -> None:
    operators = User.objects.select_for_update(no_key=True).filter(commons_role=Role.ADMIN, is_active=True)
    if user.is_operator and len(operators.order_by("pk")) == 1:
        raise ConflictError("You are this server's only operator: make another user one first.")
    for membership in user.memberships.filter(role=Role.ADMIN).order_by("organization"):
        if membership.organization.memberships.filter(user__is_active=True).count() > 1:
            require_another_admin(membership)
