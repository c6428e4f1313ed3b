import anchors.models.term
import django.core.validators
import django.db.models.deletion
import reviewapp.lookups.templating
import reviewapp.outbound.secrets
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('anchors', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Lookup',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.SlugField(help_text='Results name the lookup by this.', max_length=40, unique=True, verbose_name='name')),
                ('enabled', models.BooleanField(default=False, verbose_name='Turned on')),
                ('version', models.PositiveIntegerField(default=0, editable=False)),
                ('url', models.CharField(help_text='{anchor} stands for the name that was found, and {user_id} for the customer who asked.', max_length=2000, validators=[reviewapp.lookups.templating.validate_address_template], verbose_name='address')),
                ('secret', reviewapp.outbound.secrets.SecretField(blank=True, default=reviewapp.outbound.secrets.Secret, editable=False)),
                ('auth', models.CharField(choices=[('bearer', 'As a bearer token'), ('basic', 'As the Basic user name'), ('header', 'In a header'), ('parameter', 'In the address, as a parameter')], default='bearer', max_length=16, verbose_name='send the secret')),
                ('auth_name', models.CharField(blank=True, max_length=500, validators=[django.core.validators.RegexValidator('\\A[A-Za-z0-9_-]*\\Z')], verbose_name='header or parameter')),
                ('term_types', models.CharField(blank=True, help_text='Terms of these types trigger it. Separate them with |', max_length=500, verbose_name='types of term')),
                ('pattern', models.CharField(blank=True, help_text='So does any match of this RE2 pattern, such as SO-\\d+', max_length=500, validators=[anchors.models.term.validate_pattern], verbose_name='pattern')),
                ('sendable', models.CharField(blank=True, help_text="An RE2 pattern. The first of a term's names that fits is sent.", max_length=500, validators=[anchors.models.term.validate_pattern], verbose_name='names that the source takes')),
                ('records', models.CharField(blank=True, help_text='Where they are in the reply. Empty: the reply itself.', max_length=500, validators=[reviewapp.lookups.templating.validate_expression], verbose_name='records')),
                ('names', models.CharField(blank=True, help_text='If set, a record counts only if one is the name sent.', max_length=500, validators=[reviewapp.lookups.templating.validate_expression], verbose_name="a record's names")),
                ('owner', models.CharField(blank=True, help_text='If set, a record counts only if this is the user_id.', max_length=500, validators=[reviewapp.lookups.templating.validate_expression], verbose_name="a record's customer")),
                ('not_found', models.CharField(blank=True, help_text='If set, only a reply for which this is true.', max_length=500, validators=[reviewapp.lookups.templating.validate_expression], verbose_name='sign of no record')),
                ('source', models.CharField(help_text='As answers and reviewers see it. It can hold {fields}.', max_length=500, validators=[reviewapp.lookups.templating.validate_cell], verbose_name='source')),
                ('updated', models.CharField(blank=True, help_text="The record's date, such as {updated_at}.", max_length=500, validators=[reviewapp.lookups.templating.validate_cell], verbose_name='updated')),
                ('may_rewrite', models.BooleanField(default=True, verbose_name='A fresh value may correct an answer')),
                ('timeout_ms', models.IntegerField(default=300, validators=[django.core.validators.MinValueValidator(10), django.core.validators.MaxValueValidator(30000)], verbose_name='timeout in ms')),
                ('fresh_seconds', models.IntegerField(default=300, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(2592000)], verbose_name='cache for, in seconds')),
                ('kept_hours', models.IntegerField(default=24, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(8760)], verbose_name='fall back on the cache for, in hours')),
                ('rate', models.FloatField(default=45, validators=[django.core.validators.MinValueValidator(0.001)], verbose_name='calls a second')),
                ('burst', models.IntegerField(default=100, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100000)], verbose_name='burst')),
                ('failure_percent', models.IntegerField(default=80, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100)], verbose_name='pause at failures, in %')),
                ('window_seconds', models.IntegerField(default=60, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(3600)], verbose_name='over the last, in seconds')),
                ('cooldown_seconds', models.IntegerField(default=15, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(3600)], verbose_name='probe again after, in seconds')),
                ('probes', models.IntegerField(default=3, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100)], verbose_name='good probes to resume')),
                ('domain', models.ForeignKey(default='general', on_delete=django.db.models.deletion.PROTECT, to='anchors.domain', verbose_name='domain')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Cached',
            fields=[
                ('key', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('user_id', models.CharField(blank=True, db_index=True, max_length=255)),
                ('rows', models.JSONField()),
                ('fetched_at', models.DateTimeField()),
                ('lookup', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.CASCADE, to='lookups.lookup')),
            ],
        ),
        migrations.CreateModel(
            name='Mapping',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('attribute', models.CharField(max_length=500, verbose_name='attribute')),
                ('value', models.CharField(max_length=500, validators=[reviewapp.lookups.templating.validate_reading_cell], verbose_name='value')),
                ('unit', models.CharField(blank=True, max_length=500, validators=[reviewapp.lookups.templating.validate_cell], verbose_name='unit')),
                ('condition', models.CharField(blank=True, max_length=500, validators=[reviewapp.lookups.templating.validate_cell], verbose_name='condition')),
                ('extract', models.CharField(blank=True, max_length=500, validators=[anchors.models.term.validate_pattern], verbose_name='take from it')),
                ('lookup', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='lookups.lookup')),
            ],
        ),
    ]
