"""One nomination, with all that a reviewer needs to decide it."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from cq_client.core.errors import CqError, InvalidInputError
from cq_client.core.render import render_whole
from cq_client.core.search.similar import find_similar
from cq_client.core.types import Content
from knowledge.documents import document
from knowledge.models import Unit
from knowledge.search import space_index
from review.admin.marking import marked_fields, revealed_differences
from review.admin.people import record_of
from review.admin.scope import Visit, scoped
from review.entry.decisions import decide, edit_and_approve, reopen
from review.models import Nomination
from review.upkeep.merging import merge

TWINS = 4


class EditForm(forms.Form):
    """Each text of the unit in a box of its own. An untouched one keeps its exact value."""

    LISTS = ("domains", "languages", "frameworks", "dead_ends")

    summary = forms.CharField()
    action = forms.CharField(label="Fix", required=False, widget=forms.Textarea({"rows": 4}))
    detail = forms.CharField(label="Why", required=False, widget=forms.Textarea({"rows": 6}))
    pattern = forms.CharField(required=False)

    def __init__(self, data: Any, content: Content) -> None:
        super().__init__(data, initial=dict(content), label_suffix="")
        self.content = content
        for name in self.LISTS:
            self._add_box(name, "\n".join(self.initial[name]), "One a line.")
        for number, error in enumerate(content["errors"], 1):
            self._add_box(f"error_{number}", error, "Empty it to drop it.")
        if content["extensions"]:
            self.fields["extensions"] = forms.JSONField(required=False, widget=forms.Textarea({"rows": 3}))
        self.fields["despite_findings"] = forms.BooleanField(required=False, label="Approve it even if it has findings")

    def _add_box(self, name: str, text: str, hint: str) -> None:
        self.fields[name] = forms.CharField(required=False, help_text=hint, widget=forms.Textarea({"rows": 2}))
        self.initial[name] = text

    def edited(self) -> dict[str, Any]:
        fields: dict[str, Any] = {**self.content, "errors": list(self.content["errors"])}
        for name in set(self.changed_data) - {"despite_findings"}:
            value = self.cleaned_data[name]
            if name == "extensions":
                fields[name] = value or {}
            elif name in self.LISTS:
                fields[name] = [line.strip() for line in value.splitlines() if line.strip()]
            elif name.startswith("error_"):
                fields["errors"][int(name.removeprefix("error_")) - 1] = value.replace("\r\n", "\n")
            else:
                fields[name] = value.replace("\r\n", "\n")
        return fields


@scoped
def examine(visit: Visit, pk: int) -> HttpResponse:
    nomination = _find(visit, pk)
    if visit.request.method == "POST":
        return _act(visit, nomination)
    unit, content = nomination.unit, nomination.revision.content
    is_edit = unit.state != Unit.State.PENDING and unit.current_id != nomination.revision_id
    as_served = document(unit) | content
    waiting = visit.space.nominations.waiting().order_by("pk").values_list("pk", flat=True)
    return visit.render(
        "nomination",
        tab="queue",
        nomination=nomination,
        fields=marked_fields(content, nomination.findings),
        agent_text=render_whole(as_served),
        changes=revealed_differences(unit.revision.content, content) if is_edit else [],
        twins=find_similar(space_index(visit.space, content["repository"]), as_served, TWINS),
        record=nomination.nominator and record_of(nomination.nominator, visit.space),
        decisions=nomination.decisions.select_related("reviewer").order_by("pk"),
        next=waiting.filter(pk__gt=pk).first(),
        previous=waiting.filter(pk__lt=pk).last(),
    )


@scoped
def edit(visit: Visit, pk: int) -> HttpResponse:
    nomination = _find(visit, pk)
    form = EditForm(visit.request.POST or None, nomination.revision.content)
    if form.is_valid():
        try:
            edit_and_approve(
                visit.user, nomination, form.edited(), despite_findings=form.cleaned_data["despite_findings"]
            )
            return _on_to_next(visit, nomination, "Edited and approved.")
        except CqError as error:
            form.add_error(None, str(error))
    fields = marked_fields(nomination.revision.content, nomination.findings)
    return visit.render("edit", tab="queue", nomination=nomination, form=form, fields=fields)


def _find(visit: Visit, pk: int) -> Nomination:
    return get_object_or_404(visit.space.nominations.select_related("unit__current", "revision", "nominator"), pk=pk)


def _act(visit: Visit, nomination: Nomination) -> HttpResponse:
    action, reason = visit.given("action"), visit.given("reason")
    if target := visit.given("merge_into"):
        return _on_to_next(visit, nomination, f"Merged into {merge(visit.user, nomination.unit, target)}.")
    if action == "reopen":
        reopen(visit.user, nomination)
        return visit.done("Reversed. It waits for a decision again.", "nomination", nomination.pk)
    if action != "approve" and not reason:
        raise InvalidInputError("reason", "say why, so that the contributor can do better")
    decision = decide(visit.user, nomination, approved=action == "approve", reason=reason)
    return _on_to_next(visit, nomination, f"{nomination.unit} was {decision}.")


def _on_to_next(visit: Visit, nomination: Nomination, news: str) -> HttpResponse:
    following = visit.space.nominations.waiting().filter(pk__gt=nomination.pk).order_by("pk").first()
    return visit.done(news, "nomination", following.pk) if following else visit.done(news, "queue")
