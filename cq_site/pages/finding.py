"""Searching and browsing."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from cq_client.core.confidence import BUCKETS
from cq_client.core.render import render_matches, render_tip
from cq_client.core.repository import normalise_remote
from cq_client.core.search import find
from cq_client.core.search.query import Query
from cq_site.pages.forms import BrowseForm, SearchForm
from cq_site.pages.visitors import chosen_space, reader_page
from knowledge import catalog
from knowledge.documents import listed
from knowledge.models import Unit
from knowledge.search import agent_index
from knowledge.spaces import spaces_of

PAGE_SIZE = 20
FACETS_SHOWN = 24


@reader_page("GET", "HEAD", "POST")
def search(request: HttpRequest, user: User | None) -> HttpResponse:
    """By POST, which keeps pasted output out of the browser's history and a proxy's log."""
    form = SearchForm(request.POST or None)
    if not form.is_valid():
        sizes = [(space, catalog.count_under(space)) for space in spaces_of(user)]
        return render(request, "pages/search.html", {"form": form, "sizes": sizes})
    given = form.cleaned_data
    query = Query(given["text"], given["domains"], repository=normalise_remote(given["repository"]))
    index = agent_index(user, query.repository)
    matches, tip = find.search(index, query), find.match_failure(index, query.text, query.repository)
    context = {"form": form, "matches": matches, "reply": render_matches(matches), "tip": tip and render_tip(tip)}
    return render(request, "pages/search.html", context | {"tip_match": tip})


@reader_page("GET", "HEAD")
def browse(request: HttpRequest, user: User | None) -> HttpResponse:
    spaces = spaces_of(user)
    space, form = chosen_space(request, spaces), BrowseForm(request.GET)
    form.is_valid()  # a filter that is not valid is left out
    chosen = {kind: value.lower() for kind in BrowseForm.KINDS if (value := form.cleaned_data.get(kind))}
    names = [f"{kind}:{value}" for kind, value in chosen.items()]
    keys = catalog.newest_under(space, names, form.cleaned_data.get("before"), PAGE_SIZE + 1)
    by_confidence = catalog.counts(space, "confidence")
    context = {
        "spaces": spaces,
        "space": space,
        "chosen": chosen,
        "total": catalog.count_under(space, *names) if len(names) < 2 else None,
        "units": listed(Unit.objects.visible_to(user).filter(pk__in=keys[:PAGE_SIZE]).order_by("-pk")),
        "before": keys[PAGE_SIZE - 1] if len(keys) > PAGE_SIZE else None,
        "domains": catalog.counts(space, "domain", FACETS_SHOWN).items(),
        "languages": catalog.counts(space, "language", FACETS_SHOWN).items(),
        "confidences": [(bucket, by_confidence.get(bucket, 0)) for bucket in reversed(BUCKETS)],
    }
    return render(request, "pages/browse.html", context)
