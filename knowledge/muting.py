"""An organization keeping a commons unit from its members' agents."""

from django.db import transaction

from accounts.models import User
from cq_client.core.errors import NotAllowedError
from knowledge.models import Space
from knowledge.spaces import is_reviewer, lock_space


@transaction.atomic
def set_muted(user: User, space: Space, unit_id: str, *, muted: bool) -> None:
    if space.is_commons or not is_reviewer(user, space):
        raise NotAllowedError("Only an organization's reviewers mute units for it.")
    space = lock_space(space.pk)
    space.muted = sorted({*space.muted, unit_id} if muted else set(space.muted) - {unit_id})
    space.save(update_fields=["muted"])
