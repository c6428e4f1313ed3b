import django.core.validators
import django.db.models.deletion
import reviewapp.quality.models
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('submissions', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Rubric',
            fields=[
                ('name', models.CharField(help_text='Results name the score by this.', max_length=40, primary_key=True, serialize=False, validators=[django.core.validators.RegexValidator('\\A[a-z][a-z0-9_]*\\Z', 'Use small letters, digits and _.'), reviewapp.quality.models._validate_free], verbose_name='name')),
                ('instructions', models.TextField(help_text='Say what earns 5, what earns 3 and what earns 1.', max_length=4000, verbose_name='what the judge is told')),
                ('needs', models.CharField(blank=True, help_text='If set, the judge is given this field, and an answer without it is not evaluated.', max_length=100, verbose_name='metadata field')),
                ('enabled', models.BooleanField(default=True, verbose_name='Turned on')),
                ('domains', models.JSONField(blank=True, default=list)),
            ],
        ),
        migrations.CreateModel(
            name='Scores',
            fields=[
                ('submission', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='scores', serialize=False, to='submissions.submission')),
                ('groundedness', models.FloatField(null=True)),
                ('relevance', models.FloatField(null=True)),
                ('similarity', models.FloatField(null=True)),
                ('coherence', models.FloatField(null=True)),
                ('fluency', models.FloatField(null=True)),
                ('rubrics', models.JSONField(default=dict)),
                ('overall', models.FloatField(null=True)),
                ('judge_at', models.DateTimeField(null=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('judge_at__isnull', False)), fields=['judge_at'], name='scores_due')],
            },
        ),
    ]
