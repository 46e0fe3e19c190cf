#!/usr/bin/env bash
# Follows the recipe of docs/without-spring.md on a new Django project.
# Usage: django.sh FIRNID_JAR PYTHON, with PGHOST, PGPORT, PGUSER and PGDATABASE naming an empty database. PYTHON has Django and psycopg.
set -euo pipefail
jar=$(realpath "$1")
python=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

firnid() { java -jar "$jar" "$@"; }
manage() { "$python" manage.py "$@"; }

"$python" -m django startproject site_ .
manage startapp shop
rm shop/apps.py
cat >>site_/settings.py <<'PY'
import os
INSTALLED_APPS += ["shop"]
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
DATABASES = {"default": {"ENGINE": "django.db.backends.postgresql", "NAME": os.environ["PGDATABASE"]}}
PY
cat >shop/models.py <<'PY'
from django.db import models

class Tag(models.Model):
    name = models.CharField(max_length=20, unique=True)

class Order(models.Model):
    user = models.ForeignKey("auth.User", models.CASCADE)
    parent = models.ForeignKey("self", models.SET_NULL, null=True)
    tags = models.ManyToManyField(Tag)

class Invoice(models.Model):
    order = models.OneToOneField(Order, models.CASCADE, primary_key=True)
PY
write() {
  manage shell -c "
from django.contrib.auth.models import User
from shop.models import *
order = Order.objects.create(user=User.objects.create(username='$1'), parent=Order.objects.first())
order.tags.add(Tag.objects.create(name='$1'))
Invoice.objects.create(order=order)
assert Invoice.objects.get(order__id=order.id, order__tags__name='$1').pk > $2"
}
manage makemigrations shop
manage migrate
write before 0

firnid prepare --all --widen-only
write meanwhile 0
firnid migrate --all --widen-only

firnid verify --all --widen-only
manage migrate
manage makemigrations --check

echo 'DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"' >>site_/settings.py
manage makemigrations
manage migrate shop 0002 --fake
manage migrate
manage makemigrations --check
psql -Xc "SELECT setval(pg_get_serial_sequence('shop_order', 'id'), 3000000000)"
write after 3000000000
echo "Django passed ($SECONDS s)."
