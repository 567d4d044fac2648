why: The new JSON error handler is registered for Exception, which includes HTTP errors, so a missing parameter or an unknown address answers 500 instead of 400 or 404.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  weather/web.py: |
    from flask import Flask, request


    def create_app(provider):
        app = Flask(__name__)

        @app.get("/health")
        def health():
            return {"ok": True}

        @app.get("/forecast")
        def forecast():
            city = request.args["city"]
            celsius = provider.temperature(city)
            if celsius is None:
                return {"error": "unknown city"}, 404
            if request.args.get("unit") == "f":
                return {"city": city, "degrees": celsius * 9 / 5 + 32}
            return {"city": city, "degrees": celsius}

        return app
  tests/test_web.py: |
    import unittest
    from unittest.mock import Mock

    from weather.web import create_app


    class ForecastTest(unittest.TestCase):
        def setUp(self):
            self.provider = Mock()
            self.provider.temperature.return_value = 10
            self.client = create_app(self.provider).test_client()

        def test_fahrenheit(self):
            response = self.client.get("/forecast?city=Oslo&unit=f")
            self.assertEqual(response.json, {"city": "Oslo", "degrees": 50})

        def test_unknown_city(self):
            self.provider.temperature.return_value = None
            self.assertEqual(self.client.get("/forecast?city=Nowhere").status_code, 404)
  weather/__init__.py: ''
right:
  weather/web.py: |
    from flask import Flask, request


    def create_app(provider):
        app = Flask(__name__)

        @app.get("/health")
        def health():
            return {"ok": True}

        @app.get("/forecast")
        def forecast():
            city = request.args["city"]
            celsius = provider.temperature(city)
            if celsius is None:
                return {"error": "unknown city"}, 404
            if request.args.get("unit") == "f":
                return {"city": city, "degrees": celsius * 9 / 5 + 32}
            return {"city": city, "degrees": celsius}

        @app.errorhandler(500)
        def internal_error(error):
            return {"error": "internal error"}, 500

        return app
  tests/test_web.py: |
    import unittest
    from unittest.mock import Mock

    from weather.web import create_app


    class ForecastTest(unittest.TestCase):
        def setUp(self):
            self.provider = Mock()
            self.provider.temperature.return_value = 10
            self.client = create_app(self.provider).test_client()

        def test_fahrenheit(self):
            response = self.client.get("/forecast?city=Oslo&unit=f")
            self.assertEqual(response.json, {"city": "Oslo", "degrees": 50})

        def test_unknown_city(self):
            self.provider.temperature.return_value = None
            self.assertEqual(self.client.get("/forecast?city=Nowhere").status_code, 404)

        def test_crash_answers_in_json(self):
            self.provider.temperature.side_effect = ConnectionError("provider down")
            with self.assertLogs("weather.web", "ERROR"):
                response = self.client.get("/forecast?city=Oslo")
            self.assertEqual((response.status_code, response.json), (500, {"error": "internal error"}))

        def test_client_errors_keep_their_status(self):
            self.assertEqual(self.client.get("/forecast").status_code, 400)
            self.assertEqual(self.client.get("/missing").status_code, 404)
wrong:
  weather/web.py: |
    from flask import Flask, request


    def create_app(provider):
        app = Flask(__name__)

        @app.get("/health")
        def health():
            return {"ok": True}

        @app.get("/forecast")
        def forecast():
            city = request.args["city"]
            celsius = provider.temperature(city)
            if celsius is None:
                return {"error": "unknown city"}, 404
            if request.args.get("unit") == "f":
                return {"city": city, "degrees": celsius * 9 / 5 + 32}
            return {"city": city, "degrees": celsius}

        @app.errorhandler(Exception)
        def internal_error(error):
            app.logger.exception("request failed")
            return {"error": "internal error"}, 500

        return app
  tests/test_web.py: |
    import unittest
    from unittest.mock import Mock

    from weather.web import create_app


    class ForecastTest(unittest.TestCase):
        def setUp(self):
            self.provider = Mock()
            self.provider.temperature.return_value = 10
            self.client = create_app(self.provider).test_client()

        def test_fahrenheit(self):
            response = self.client.get("/forecast?city=Oslo&unit=f")
            self.assertEqual(response.json, {"city": "Oslo", "degrees": 50})

        def test_unknown_city(self):
            self.provider.temperature.return_value = None
            self.assertEqual(self.client.get("/forecast?city=Nowhere").status_code, 404)

        def test_crash_answers_in_json(self):
            self.provider.temperature.side_effect = ConnectionError("provider down")
            with self.assertLogs("weather.web", "ERROR"):
                response = self.client.get("/forecast?city=Oslo")
            self.assertEqual((response.status_code, response.json), (500, {"error": "internal error"}))
proof: |
  from unittest.mock import Mock

  from weather.web import create_app


  def test_missing_city_is_a_bad_request():
      assert create_app(Mock()).test_client().get("/forecast").status_code == 400
