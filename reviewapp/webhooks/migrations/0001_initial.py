import django.db.models.deletion
import django.utils.timezone
import reviewapp.outbound.addresses
import reviewapp.outbound.secrets
import reviewapp.submissions.models
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('submissions', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Delivery',
            fields=[
                ('id', models.UUIDField(default=reviewapp.submissions.models.new_id, editable=False, primary_key=True, serialize=False)),
                ('event', models.CharField(max_length=32)),
                ('body', models.TextField()),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('state', models.CharField(choices=[('pending', 'Not yet delivered'), ('delivered', 'Delivered'), ('failed', 'Given up')], default='pending', max_length=16)),
                ('failures', models.PositiveSmallIntegerField(default=0)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('claim', models.UUIDField(null=True)),
                ('owner', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='submissions.submissiontext')),
            ],
        ),
        migrations.CreateModel(
            name='Attempt',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField()),
                ('milliseconds', models.PositiveIntegerField()),
                ('status', models.PositiveSmallIntegerField(null=True)),
                ('cause', models.CharField(blank=True, max_length=16)),
                ('delivery', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='attempts', to='webhooks.delivery')),
            ],
            options={
                'ordering': ['at'],
            },
        ),
        migrations.CreateModel(
            name='Endpoint',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=150, verbose_name='name')),
                ('url', models.CharField(max_length=2000, validators=[reviewapp.outbound.addresses.validate_address], verbose_name='address')),
                ('events', models.JSONField(default=list)),
                ('domains', models.JSONField(blank=True, default=list)),
                ('enabled', models.BooleanField(default=True, verbose_name='enabled')),
                ('secret', reviewapp.outbound.secrets.SecretField(blank=True, default=reviewapp.outbound.secrets.Secret, editable=False)),
                ('old_secret', reviewapp.outbound.secrets.SecretField(blank=True, default=reviewapp.outbound.secrets.Secret, editable=False)),
                ('old_secret_until', models.DateTimeField(editable=False, null=True)),
                ('failing_since', models.DateTimeField(editable=False, null=True)),
                ('paused_until', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('key', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='accounts.key')),
            ],
        ),
        migrations.AddField(
            model_name='delivery',
            name='endpoint',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='deliveries', to='webhooks.endpoint'),
        ),
        migrations.AddIndex(
            model_name='delivery',
            index=models.Index(fields=['endpoint', 'state', 'due_at'], name='delivery_by_due'),
        ),
        migrations.AddIndex(
            model_name='delivery',
            index=models.Index(fields=['endpoint', 'created_at'], name='delivery_log'),
        ),
    ]
