import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Night',
            fields=[
                ('day', models.DateField(primary_key=True, serialize=False)),
                ('finished_at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Notice',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=32, unique=True)),
                ('domain', models.CharField(max_length=64)),
                ('cause', models.CharField(choices=[('expired', 'Expired'), ('replaced', 'Repealed or replaced'), ('repeals', 'Repeals a work that is still taken as in force'), ('source_lapsed', 'Its source is no longer in force'), ('source_newer', 'Its source has a newer version'), ('source_differs', 'A live source says otherwise'), ('source_unchecked', 'Its source could not be checked')], max_length=16)),
                ('reference', models.CharField(max_length=64)),
                ('title', models.TextField()),
                ('detail', models.TextField(blank=True)),
                ('found_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('told', models.BooleanField(default=False)),
                ('dismissed', models.BooleanField(default=False)),
            ],
        ),
    ]
