"""A Django project as `startproject` lays it out, whose tests are run by `manage.py test`."""

SQLITE = '{"ENGINE": "django.db.backends.sqlite3", "NAME": "shop.db"}'


def django_shop(database=SQLITE):
    return {
        "manage.py": """
            import os
            import sys

            from django.core.management import execute_from_command_line

            if __name__ == "__main__":
                os.environ.setdefault("DJANGO_SETTINGS_MODULE", "site_config.settings")
                execute_from_command_line(sys.argv)
        """,
        "site_config/__init__.py": "",
        "site_config/settings.py": f"""
            INSTALLED_APPS = ["shop"]
            DATABASES = {{"default": {database}}}
        """,
        "shop/__init__.py": "",
        "shop/models.py": """
            from django.db import models

            class Item(models.Model):
                name = models.CharField(max_length=20)
                stock = models.IntegerField()
        """,
        "shop/stock.py": """
            from shop.models import Item

            def sell(name):
                item = Item.objects.get(name=name)
                item.stock -= 1
                item.save()

            def is_low(name):
                return Item.objects.get(name=name).stock < 5  # partly missed
        """,
        "shop/tests.py": """
            from django.test import TestCase

            from shop import stock
            from shop.models import Item

            class StockTest(TestCase):
                def test_sell(self):
                    Item.objects.create(name="jam", stock=9)
                    Item.objects.create(name="tea", stock=3)
                    stock.sell("tea")
                    self.assertEqual(Item.objects.get(name="tea").stock, 2)
                    self.assertTrue(stock.is_low("tea"))
        """,
    }
