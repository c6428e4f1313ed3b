import django.core.validators
import reviewapp.outbound.addresses
import reviewapp.outbound.secrets
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Endpoint',
            fields=[
                ('id', models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ('url', models.CharField(help_text='The part before /chat/completions. It usually ends in /v1.', max_length=2000, validators=[reviewapp.outbound.addresses.validate_address], verbose_name='base address')),
                ('model', models.CharField(max_length=200, verbose_name='model')),
                ('secret', reviewapp.outbound.secrets.SecretField(blank=True, default=reviewapp.outbound.secrets.Secret, editable=False)),
                ('reply_format', models.CharField(choices=[('json_schema', 'JSON schema (OpenAI, vLLM, Ollama)'), ('json_object', 'JSON object (DeepSeek)'), ('prompt', 'Asked for in the prompt only')], default='json_schema', max_length=16, verbose_name='form of the reply')),
                ('seconds', models.PositiveSmallIntegerField(default=30, help_text="A request's own deadline comes first, and a job then asks again.", validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(240)], verbose_name='time limit in seconds')),
                ('rate', models.FloatField(default=10, validators=[django.core.validators.MinValueValidator(0.01)], verbose_name='calls a second')),
                ('checks_claims', models.BooleanField(default=False, verbose_name='Ask it about claims in doubt')),
                ('scores_quality', models.BooleanField(default=False, verbose_name='Have it score coherence, fluency and the rubrics')),
                ('domains', models.JSONField(blank=True, default=list)),
            ],
        ),
    ]
