"""The pages' forms. A unit's limits are checked by the core, so that its errors read as everywhere else."""

from typing import Any

from django import forms

from accounts.forms import Form
from cq_client.core import limits
from cq_client.core.types import Content
from knowledge.models import Space, Vote


class TextField(forms.CharField):
    """Browsers send a text area's line breaks as CRLF."""

    def __init__(self, rows: int, *, output: bool = False, **options: Any) -> None:
        attributes = {"rows": rows} | ({"class": "output", "spellcheck": "false"} if output else {})
        super().__init__(widget=forms.Textarea(attributes), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class ListField(forms.CharField):
    def __init__(self, separator: str = ", ", **options: Any) -> None:
        super().__init__(**options)
        self.separator = separator

    def prepare_value(self, value: Any) -> Any:
        return self.separator.join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [item.strip() for item in super().clean(value).split(self.separator[0]) if item.strip()]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), (data or "").replace("\r\n", "\n"))


class SearchForm(Form):
    text = TextField(6, output=True, label="Error output or question", required=False)
    domains = ListField(required=False, help_text="Separated by commas.")
    repository = forms.CharField(required=False, help_text="A git remote, to include units limited to it.")


class BrowseForm(Form):
    KINDS = ("domain", "language", "confidence")

    domain = forms.CharField(required=False)
    language = forms.CharField(required=False)
    confidence = forms.CharField(required=False)
    before = forms.IntegerField(required=False, min_value=0, max_value=2**62)


class FlagForm(Form):
    reason = forms.ChoiceField(choices=Vote.Reason.choices)
    detail = TextField(2, required=False, max_length=limits.FLAG_DETAIL, help_text="Only reviewers read this.")
    duplicate_of = forms.CharField(required=False, label="For a duplicate, the original's id")


class UnitForm(Form):
    summary = forms.CharField(help_text="The problem, in one line that someone who has it would recognise.")
    action = TextField(3, label="Fix", required=False, help_text="What to do. Code goes in `backticks`.")
    detail = TextField(5, label="Why it happens", required=False)
    error = TextField(
        5,
        output=True,
        label="Error output",
        required=False,
        help_text="Paste it raw. Only the lines that state the failure are kept, with private parts masked.",
    )
    dead_ends = ListField(
        "\n", required=False, widget=forms.Textarea({"rows": 2}), help_text="Tried in vain, one a line."
    )
    domains = ListField(help_text="Separated by commas, such as: django, migrations")
    languages = ListField(required=False)
    frameworks = ListField(required=False)
    pattern = forms.CharField(required=False)
    repository = forms.CharField(required=False, help_text="A git remote, if the unit holds only there.")


class NewUnitForm(UnitForm):
    space = forms.ChoiceField()
    force = forms.BooleanField(required=False, label="Store it even if the same fix is there in other words")

    def __init__(self, data: Any, spaces: list[Space]) -> None:
        super().__init__(data)
        self.spaces = {space.key: space for space in spaces}
        self.fields["space"] = forms.ChoiceField(choices=[(space.key, str(space)) for space in spaces])


class EditForm(UnitForm):
    def __init__(self, data: Any, content: Content) -> None:
        super().__init__(data, initial=dict(content))
        self.content = content
        self.fields["error"].label = "A further error output"
        if content["errors"]:
            self.fields["dropped_errors"] = forms.TypedMultipleChoiceField(
                coerce=int,
                choices=list(enumerate(content["errors"])),
                widget=forms.CheckboxSelectMultiple,
                required=False,
                label="Remove these errors",
            )

    def edited(self) -> dict[str, Any]:
        """An untouched field keeps its exact value, which a form cannot always carry."""
        dropped = self.cleaned_data.get("dropped_errors", [])
        errors = [error for position, error in enumerate(self.content["errors"]) if position not in dropped]
        return {**self.content, **{name: self.cleaned_data[name] for name in self.changed_data}, "errors": errors}
