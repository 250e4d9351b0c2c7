"""A space's rules, and its imported authors. For its admins."""

from django import forms
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse
from django.template.defaultfilters import pluralize

from accounts.models import User
from cq_client.core.errors import InvalidInputError
from knowledge.documents import listed
from knowledge.models import Space, Unit
from review import audit
from review.admin.scope import PAGE_SIZE, Visit, scoped
from review.entry.importing import attach_author
from review.models import Desk
from review.roles import is_admin


class PolicyForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Space
        fields: tuple[str, ...] = ("policy", "requires_signatures")
        widgets = {"policy": forms.RadioSelect}
        labels = {
            "requires_signatures": "Take only signed units",
            "members_may_nominate": "Every member may nominate units to the commons",
            "mutes_commons": "Mute the whole commons",
        }


class OrganizationPolicyForm(PolicyForm):
    class Meta(PolicyForm.Meta):
        fields = (*PolicyForm.Meta.fields, "members_may_nominate", "mutes_commons")


class DeskForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Desk
        fields = ("flags_to_suspend", "audit_percent")


@scoped
def configure(visit: Visit) -> HttpResponse:
    space = visit.space
    if not is_admin(visit.user, space):
        raise PermissionDenied(f"Only an admin of {space} may do this.")
    if "imported_name" in visit.request.POST:
        return _attach(visit)
    data = visit.request.POST or None
    settings = [
        (PolicyForm if space.is_commons else OrganizationPolicyForm)(data, instance=space, label_suffix=""),
        DeskForm(data, instance=Desk.of(space), label_suffix=""),
    ]
    if all(form.is_valid() for form in settings):
        with transaction.atomic():
            for form in settings:
                form.instance.save(update_fields=form.changed_data)
            audit.record_in(space, "settings changed", visit.user)
        return visit.done("Saved.", "settings")
    unattached = space.units.filter(author=None).exclude(imported_author="")
    names = unattached.values_list("imported_author").annotate(units=Count("pk")).order_by("-units")[:PAGE_SIZE]
    muted = listed(Unit.objects.visible_to(visit.user).filter(uid__in=space.muted))
    return visit.render("settings", tab="settings", forms=settings, imported=names, muted=muted)


def _attach(visit: Visit) -> HttpResponse:
    space, name = visit.space, visit.given("member").replace("\0", "")
    members = (
        User.objects.all() if space.is_commons else User.objects.filter(memberships__organization=space.organization_id)
    )
    member = members.filter(username__iexact=name).first()
    if member is None:
        raise InvalidInputError("member", f"{space} has none named {name!r}")
    count = attach_author(space, visit.request.POST["imported_name"].replace("\0", ""), member, visit.user)
    return visit.done(f"{member} is now the author of {count} unit{pluralize(count)}.", "settings")
