"""The base of every page's form, and the forms of the account pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.http import QueryDict

from accounts.keys import DEFAULT_DAYS, MAX_DAYS, MAX_NAME
from accounts.models import Admission, Organization, Role, User
from cq_client.core.errors import CqError, InvalidInputError


class Form(forms.Form):
    def __init__(self, data: QueryDict | None = None, **options: Any) -> None:
        super().__init__(data, label_suffix="", **options)

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """On the form, so that what was typed is kept; beside the field, where the refusal names one."""
        try:
            yield
        except CqError as error:
            field = error.field.partition(".")[0] if isinstance(error, InvalidInputError) else ""
            if field in self.fields:
                self.add_error(field, str(error).partition(": ")[2])
                self.fields[field].widget.attrs["autofocus"] = True  # it may be below the first screen
            else:
                self.add_error(None, str(error))


class SpaceForm(Form):
    """Cleans to an organization of the user's, or None for their personal space."""

    def __init__(self, user: User, data: QueryDict | None) -> None:
        super().__init__(data)
        theirs = {row.slug: row for row in Organization.objects.filter(memberships__user=user).order_by("slug")}
        self.fields["space"] = forms.TypedChoiceField(
            label="Proposals go to",
            choices=[*((slug, slug) for slug in theirs), ("personal", "My personal space")],
            coerce=theirs.get,
        )
        self.order_fields(["name", "space"])


class KeyForm(SpaceForm):
    name = forms.CharField(max_length=MAX_NAME, widget=forms.TextInput({"placeholder": "What will use it"}))
    days = forms.IntegerField(label="Days until it expires", min_value=1, max_value=MAX_DAYS, initial=DEFAULT_DAYS)
    read_only = forms.BooleanField(label="Read-only: it cannot propose or vote", required=False)


class SigningKeyForm(Form):
    proof = forms.CharField(label="Public key and proof", max_length=100_000, widget=forms.Textarea({"rows": 5}))


class OrganizationForm(Form):
    name = forms.CharField(max_length=100)
    slug = forms.SlugField(max_length=50, help_text="Its name in addresses and commands. It cannot be changed.")


class RoleForm(Form):
    role = forms.ChoiceField(choices=Role)


class InvitationForm(RoleForm):
    places = forms.IntegerField(label="People who may use it", min_value=1, max_value=1000, initial=1)
    days = forms.IntegerField(label="Days until it expires", min_value=1, max_value=30, initial=7)


class NewcomerForm(Form):
    username = forms.CharField(label="Choose a name", max_length=40, help_text="Your team sees it on your units.")


class AdmissionForm(Form):
    kind = forms.ChoiceField(label="Admit by", choices=Admission.Kind)
    value = forms.CharField(label="Group or domain", max_length=255)
