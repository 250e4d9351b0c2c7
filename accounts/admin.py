"""Users and organizations, for operators. Nothing here shows a unit, or lets an operator into an organization."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.forms import ModelChoiceField, ModelForm, TextInput, ValidationError
from django.http import HttpRequest

from accounts import people
from accounts.models import Admission, Membership, Organization, User


class OperatorAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Nothing is deleted by default: the confirmation page would list the units that hang on it."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, User) and request.user.is_operator

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    has_change_permission = has_view_permission

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_module_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(User)
class UserAdmin(OperatorAdmin):
    list_display = ["username", "email", "commons_role", "is_active", "last_login"]
    list_filter = ["is_active", "commons_role"]
    search_fields = ["username", "email"]
    ordering = ["username"]
    actions = ["deactivate", "reactivate"]
    fields = ["username", "commons_role", "email", "identity", "is_active", "date_joined", "last_login"]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        fixed = ["email", "identity", "is_active", "date_joined", "last_login"]
        return fixed + (["username"] if obj else []) + (["commons_role"] if obj == request.user else [])

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=form.changed_data)
        else:
            obj.set_unusable_password()
            obj.save()

    @admin.action(description="Deactivate, and revoke all logins and keys", permissions=["change"])
    def deactivate(self, request: HttpRequest, users: QuerySet[User]) -> None:
        others = [user for user in users if user != request.user]
        for user in others:
            people.deactivate(user)
            self.log_change(request, user, "Deactivated.")
        self.message_user(request, f"Deactivated {len(others)}. You cannot deactivate yourself.")

    @admin.action(description="Let sign in again", permissions=["change"])
    def reactivate(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            people.reactivate(user)
            self.log_change(request, user, "Reactivated.")


@admin.register(Organization)
class OrganizationAdmin(OperatorAdmin):
    list_display = ["slug", "name", "members", "created_at"]
    search_fields = ["slug", "name"]
    ordering = ["slug"]
    fields = ["slug", "name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Organization]:
        return Organization.objects.annotate(member_count=Count("memberships")).order_by("slug")

    def get_readonly_fields(self, request: HttpRequest, obj: Organization | None = None) -> list[str]:
        return ["slug"] if obj else []

    @admin.display(ordering="member_count")
    def members(self, organization: Any) -> int:
        return int(organization.member_count)


def _typed(rows: QuerySet[Any], field: str, unknown: str) -> Any:
    return ModelChoiceField(
        rows,
        to_field_name=field,
        widget=TextInput,
        help_text=f"By {field}.",
        error_messages={"invalid_choice": unknown},
    )


@admin.register(Membership)
class MembershipAdmin(OperatorAdmin):
    list_display = ["user", "organization", "role", "admission"]
    list_select_related = ["user", "organization", "admission"]
    list_filter = ["role"]
    search_fields = ["user__username", "organization__slug"]
    fields = ["user", "organization", "role"]

    def has_change_permission(self, request: HttpRequest, obj: Membership | None = None) -> bool:
        return self.has_module_permission(request) and not (obj and obj.user_id == request.user.pk)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def get_readonly_fields(self, request: HttpRequest, obj: Membership | None = None) -> list[str]:
        return ["user", "organization"] if obj else []

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **options: Any) -> Any:
        if obj:
            return super().get_form(request, obj, change, **options)

        class MembershipForm(ModelForm):  # type: ignore[type-arg]
            # Typed in: a list would be too long, and screen readers cannot name the admin's autocomplete.
            user = _typed(User.objects.all(), "username", "No user has this name.")
            organization = _typed(Organization.objects.all(), "slug", "No organization has this slug.")

            def clean_user(self) -> Any:
                if self.cleaned_data["user"] == request.user:
                    raise ValidationError("An operator joins an organization by its invitation, like anyone else.")
                return self.cleaned_data["user"]

        return super().get_form(request, obj, change, **options | {"form": MembershipForm})


@admin.register(Admission)
class AdmissionAdmin(OperatorAdmin):
    """An organization's admin asks for a rule, and an operator approves it."""

    list_display = ["organization", "kind", "value", "approved"]
    list_select_related = ["organization"]
    list_filter = ["approved"]
    fields = ["organization", "kind", "value", "approved"]

    def get_readonly_fields(self, request: HttpRequest, obj: Admission | None = None) -> list[str]:
        return ["organization", "kind", "value", *(["approved"] if obj and obj.approved else [])]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)
