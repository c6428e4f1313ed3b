import django.db.models.deletion
import django.utils.timezone
import reviewapp.outbound.secrets
import reviewapp.sync.models
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('anchors', '0001_initial'),
        ('submissions', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Arrival',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('message_id', models.CharField(max_length=255)),
                ('digest', models.CharField(blank=True, max_length=64)),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('state', models.CharField(choices=[('pending', 'Pending'), ('applied', 'Applied'), ('held', 'Waits for a curator'), ('declined', 'Declined'), ('failed', 'Failed')], default='pending', max_length=8)),
                ('rows', models.JSONField(default=list)),
                ('deleted', models.JSONField(default=list)),
                ('url', models.CharField(blank=True, max_length=2000)),
                ('sha256', models.CharField(blank=True, max_length=64)),
                ('file', models.CharField(blank=True, max_length=100)),
                ('report', models.JSONField(default=dict)),
                ('unapproved_deletions', models.PositiveIntegerField(default=0)),
                ('untraced', models.BooleanField(default=False)),
                ('traced_in_part', models.BooleanField(default=False)),
                ('revision', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='anchors.revision')),
            ],
        ),
        migrations.CreateModel(
            name='Affected',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('verdict', models.CharField(max_length=16)),
                ('submission', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='submissions.submission')),
                ('arrival', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='affected', to='sync.arrival')),
            ],
        ),
        migrations.CreateModel(
            name='Feed',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.SlugField(max_length=40, unique=True, verbose_name='name')),
                ('enabled', models.BooleanField(default=True, verbose_name='Turned on')),
                ('url', models.CharField(blank=True, help_text='Compared every night. Events may name files in its folder. End it with / to give a folder only.', max_length=2000, validators=[reviewapp.sync.models.validate_table_address], verbose_name='address of the whole table')),
                ('secret', reviewapp.outbound.secrets.SecretField(blank=True, default=reviewapp.outbound.secrets.Secret, editable=False)),
                ('signing_secret', reviewapp.outbound.secrets.SecretField(blank=True, default=reviewapp.outbound.secrets.Secret, editable=False)),
                ('version', models.PositiveBigIntegerField(default=0, editable=False)),
                ('whole_at', models.JSONField(default=dict, editable=False)),
                ('domain', models.ForeignKey(default='general', on_delete=django.db.models.deletion.PROTECT, to='anchors.domain', verbose_name='domain')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.AddField(
            model_name='arrival',
            name='feed',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='arrivals', to='sync.feed'),
        ),
        migrations.CreateModel(
            name='Owned',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('noun', models.CharField(max_length=8)),
                ('key', models.CharField(max_length=32)),
                ('at', models.DateTimeField()),
                ('deleted', models.BooleanField()),
                ('feed', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='owned', to='sync.feed')),
            ],
        ),
        migrations.AddIndex(
            model_name='arrival',
            index=models.Index(condition=models.Q(('untraced', True)), fields=['id'], name='arrival_untraced'),
        ),
        migrations.AddConstraint(
            model_name='arrival',
            constraint=models.UniqueConstraint(fields=('feed', 'message_id'), name='one_arrival_of_a_message'),
        ),
        migrations.AddConstraint(
            model_name='owned',
            constraint=models.UniqueConstraint(fields=('feed', 'noun', 'key'), name='one_owned_row'),
        ),
    ]
