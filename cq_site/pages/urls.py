from django.urls import path

from cq_site.pages import account, actions, connect, finding, insights, unit, writing

urlpatterns = [
    path("", finding.search, name="search"),
    path("browse/", finding.browse, name="browse"),
    path("write/", writing.write, name="write"),
    path("proposals/", writing.my_proposals, name="proposals"),
    path("insights/", insights.insights, name="insights"),
    path("connect/", connect.connect, name="connect"),
    path("account/", account.account, name="account"),
    path("account/export/", account.export, name="export-account"),
    path("account/delete/", account.delete, name="delete-account"),
    path("units/<str:unit_id>/", unit.unit_page, name="unit"),
    path("units/<str:unit_id>/edit/", writing.edit, name="unit-edit"),
    path("units/<str:unit_id>/confirm/", actions.confirm, name="unit-confirm"),
    path("units/<str:unit_id>/flag/", actions.flag, name="unit-flag"),
    path("units/<str:unit_id>/withdraw/", actions.withdraw, name="unit-withdraw"),
    path("units/<str:unit_id>/purge/", actions.purge, name="unit-purge"),
    path("units/<str:unit_id>/supersede/", actions.supersede, name="unit-supersede"),
    path("units/<str:unit_id>/nominate/", actions.nominate, name="unit-nominate"),
    path("units/<str:unit_id>/mute/<slug:slug>/", actions.mute, name="unit-mute"),
]
