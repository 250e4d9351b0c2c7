import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from knowledge.index import create_tables


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("content", models.JSONField()),
                ("hash", models.CharField(max_length=64)),
                ("action_hash", models.CharField(max_length=16)),
                ("signature", models.JSONField(blank=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("published_at", models.DateTimeField(blank=True, null=True)),
                ("reviewed", models.BooleanField(default=False)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="revisions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Space",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=160, unique=True)),
                (
                    "policy",
                    models.CharField(
                        choices=[
                            ("review", "A person approves every unit"),
                            ("auto", "Units with no findings, from authors with standing, pass by themselves"),
                        ],
                        default="review",
                        max_length=16,
                    ),
                ),
                ("members_may_nominate", models.BooleanField(default=False, help_text="Otherwise only reviewers may.")),
                ("requires_signatures", models.BooleanField(default=False)),
                (
                    "mutes_commons",
                    models.BooleanField(default=False, help_text="Members' agents get nothing from the commons."),
                ),
                (
                    "muted",
                    models.JSONField(
                        blank=True, default=list, help_text="Ids of commons units that members' agents never get."
                    ),
                ),
                ("counter", models.BigIntegerField(default=0, editable=False)),
                ("epoch", models.CharField(default="", editable=False, max_length=16)),
                (
                    "organization",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="space",
                        to="accounts.organization",
                    ),
                ),
                (
                    "owner",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="space",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uid", models.CharField(max_length=35, unique=True, verbose_name="id")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting for review"),
                            ("live", "Live"),
                            ("rejected", "Rejected"),
                            ("suspended", "Out of service"),
                            ("withdrawn", "Withdrawn"),
                            ("removed", "Removed"),
                            ("superseded", "Superseded"),
                            ("merged", "Merged"),
                            ("purged", "Purged"),
                        ],
                        max_length=16,
                    ),
                ),
                ("imported_author", models.CharField(blank=True, max_length=256)),
                ("repeat_key", models.CharField(db_index=True, max_length=32)),
                ("commons_copy", models.CharField(blank=True, max_length=35)),
                ("first_observed", models.DateTimeField(default=django.utils.timezone.now)),
                ("published_at", models.DateTimeField(blank=True, null=True)),
                ("sequence", models.BigIntegerField()),
                ("baseline", models.JSONField(blank=True, null=True)),
                ("confidence", models.FloatField(default=0.5)),
                ("confirmations", models.BigIntegerField(default=1)),
                ("last_confirmed", models.DateTimeField(default=django.utils.timezone.now)),
                ("flags", models.JSONField(blank=True, default=list)),
                ("flag_count", models.PositiveIntegerField(default=0)),
                ("disputed", models.BooleanField(default=False)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="units",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "current",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="knowledge.revision",
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="units",
                        to="knowledge.space",
                    ),
                ),
                (
                    "successor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="predecessors",
                        to="knowledge.unit",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="revision",
            name="unit",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="revisions",
                to="knowledge.unit",
            ),
        ),
        migrations.CreateModel(
            name="Outcome",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "fate",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("removed", "Removed"),
                        ],
                        max_length=16,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outcomes",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="outcomes", to="knowledge.unit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Facet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                (
                    "space",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="knowledge.space",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="facets", to="knowledge.unit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("old_id", models.CharField(max_length=128)),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="aliases", to="knowledge.unit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Usage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("client", models.CharField(max_length=64)),
                ("day", models.DateField()),
                ("shown", models.PositiveIntegerField()),
                ("confirmed", models.PositiveIntegerField()),
                (
                    "space",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="usage",
                        to="knowledge.space",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("has_standing", models.BooleanField()),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("stale", "Stale"),
                            ("incorrect", "Incorrect"),
                            ("duplicate", "Duplicate"),
                            ("harmful", "Harmful"),
                        ],
                        max_length=16,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                ("duplicate_of", models.CharField(blank=True, max_length=35)),
                (
                    "ruling",
                    models.CharField(
                        blank=True,
                        choices=[("upheld", "Upheld"), ("dismissed", "Dismissed"), ("refuted", "Refuted")],
                        max_length=16,
                    ),
                ),
                ("cast_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="votes", to="knowledge.revision"
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="votes", to="knowledge.unit"
                    ),
                ),
                (
                    "voter",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="votes",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("unit_id", models.CharField(blank=True, max_length=35)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("user", "key"), name="one_receipt")],
            },
        ),
        migrations.CreateModel(
            name="FacetCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=16)),
                ("value", models.TextField()),
                ("count", models.BigIntegerField()),
                (
                    "space",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="facet_counts",
                        to="knowledge.space",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["space", "kind", "-count"], name="facet_by_count")],
                "constraints": [models.UniqueConstraint(fields=("space", "kind", "value"), name="one_count")],
            },
        ),
        migrations.CreateModel(
            name="Epoch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("counter", models.BigIntegerField()),
                ("name", models.CharField(max_length=16)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "space",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="knowledge.space",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("space", "counter"), name="one_epoch")],
            },
        ),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(fields=["space", "sequence"], name="unit_feed"),
        ),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(fields=["space", "state", "last_confirmed"], name="unit_by_age"),
        ),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(fields=["space", "state", "confirmations"], name="unit_by_use"),
        ),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(fields=["space", "state", "flag_count"], name="unit_by_flags"),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("unit", "number"), name="one_revision_per_number"),
        ),
        migrations.AddIndex(
            model_name="outcome",
            index=models.Index(fields=["user", "-updated_at"], name="outcome_latest"),
        ),
        migrations.AddConstraint(
            model_name="outcome",
            constraint=models.UniqueConstraint(fields=("user", "unit"), name="one_outcome"),
        ),
        migrations.AddIndex(
            model_name="facet",
            index=models.Index(fields=["space", "name", "unit"], name="facet_listing"),
        ),
        migrations.AddConstraint(
            model_name="alias",
            constraint=models.UniqueConstraint(fields=("old_id", "unit"), name="one_alias"),
        ),
        migrations.AddConstraint(
            model_name="usage",
            constraint=models.UniqueConstraint(fields=("space", "day", "user", "client"), name="one_usage"),
        ),
        migrations.CreateModel(
            name="PendingShelf",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pending_shelves",
                        to="knowledge.space",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("space", "author"), name="one_pending_shelf")],
            },
        ),
        migrations.RunPython(create_tables),
    ]
