request: Cache travel times so that the paid routing service is not asked the same question twice.
why: The cache key leaves out the vehicle, so a bike is given the van's travel time once the van has been estimated for that leg.
base:
  pyproject.toml: |
    [project]
    name = "routes"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  routes/__init__.py: |
    """Travel estimates for a courier dispatcher."""
  routes/estimator.py: |
    import math

    VEHICLES = {"van": "driving", "bike": "cycling"}


    class Estimator:
        def __init__(self, service):
            self.service = service

        def minutes(self, origin, destination, vehicle="van"):
            if vehicle not in VEHICLES:
                raise ValueError(f"unknown vehicle: {vehicle}")
            if origin == destination:
                return 0
            seconds = self.service.duration(origin, destination, profile=VEHICLES[vehicle])
            return math.ceil(seconds / 60)
  routes/rounds.py: |
    from dataclasses import dataclass
    from itertools import pairwise

    MINUTES_PER_DROP = 4


    @dataclass
    class Round:
        depot: str
        drops: list
        vehicle: str = "van"

        def legs(self):
            return list(pairwise([self.depot, *self.drops, self.depot]))


    def duration(round_, estimator):
        travel = sum(estimator.minutes(a, b, round_.vehicle) for a, b in round_.legs())
        return travel + MINUTES_PER_DROP * len(round_.drops)


    def fits_shift(round_, estimator, shift_minutes=240):
        return duration(round_, estimator) <= shift_minutes
  tests/test_routes.py: |
    import unittest
    from unittest import mock

    from routes.estimator import Estimator
    from routes.rounds import Round, duration, fits_shift


    class EstimatorTests(unittest.TestCase):
        def setUp(self):
            self.service = mock.Mock(spec=["duration"])
            self.service.duration.return_value = 610
            self.estimator = Estimator(self.service)

        def test_rounds_up(self):
            self.assertEqual(self.estimator.minutes("depot", "mill"), 11)

        def test_bike_profile(self):
            self.estimator.minutes("depot", "mill", "bike")
            self.service.duration.assert_called_once_with("depot", "mill", profile="cycling")

        def test_same_place(self):
            self.assertEqual(self.estimator.minutes("mill", "mill"), 0)
            self.service.duration.assert_not_called()

        def test_unknown_vehicle(self):
            with self.assertRaises(ValueError):
                self.estimator.minutes("depot", "mill", "boat")

        def test_round(self):
            round_ = Round("depot", ["mill", "quay"])
            self.assertEqual(duration(round_, self.estimator), 41)
            self.assertTrue(fits_shift(round_, self.estimator, 41))
            self.assertFalse(fits_shift(round_, self.estimator, 40))
right:
  tests/test_routes.py: |
    import unittest
    from unittest import mock

    from routes.estimator import Estimator
    from routes.rounds import Round, duration, fits_shift


    class EstimatorTests(unittest.TestCase):
        def setUp(self):
            self.service = mock.Mock(spec=["duration"])
            self.service.duration.return_value = 610
            self.estimator = Estimator(self.service)

        def test_rounds_up(self):
            self.assertEqual(self.estimator.minutes("depot", "mill"), 11)

        def test_bike_profile(self):
            self.estimator.minutes("depot", "mill", "bike")
            self.service.duration.assert_called_once_with("depot", "mill", profile="cycling")

        def test_same_place(self):
            self.assertEqual(self.estimator.minutes("mill", "mill"), 0)
            self.service.duration.assert_not_called()

        def test_unknown_vehicle(self):
            with self.assertRaises(ValueError):
                self.estimator.minutes("depot", "mill", "boat")

        def test_round(self):
            round_ = Round("depot", ["mill", "quay"])
            self.assertEqual(duration(round_, self.estimator), 41)
            self.assertTrue(fits_shift(round_, self.estimator, 41))
            self.assertFalse(fits_shift(round_, self.estimator, 40))

        def test_repeated_leg_is_cached(self):
            self.estimator.minutes("depot", "mill")
            self.assertEqual(self.estimator.minutes("depot", "mill"), 11)
            self.service.duration.assert_called_once()

        def test_return_leg_is_asked_separately(self):
            self.service.duration.side_effect = [60, 180]
            self.assertEqual(self.estimator.minutes("depot", "mill"), 1)
            self.assertEqual(self.estimator.minutes("mill", "depot"), 3)
  routes/estimator.py: |
    import math

    VEHICLES = {"van": "driving", "bike": "cycling"}


    class Estimator:
        def __init__(self, service):
            self.service = service
            self._cache = {}

        def minutes(self, origin, destination, vehicle="van"):
            if vehicle not in VEHICLES:
                raise ValueError(f"unknown vehicle: {vehicle}")
            if origin == destination:
                return 0
            key = (origin, destination, vehicle)
            if key not in self._cache:
                seconds = self.service.duration(origin, destination, profile=VEHICLES[vehicle])
                self._cache[key] = math.ceil(seconds / 60)
            return self._cache[key]
wrong:
  tests/test_routes.py: |
    import unittest
    from unittest import mock

    from routes.estimator import Estimator
    from routes.rounds import Round, duration, fits_shift


    class EstimatorTests(unittest.TestCase):
        def setUp(self):
            self.service = mock.Mock(spec=["duration"])
            self.service.duration.return_value = 610
            self.estimator = Estimator(self.service)

        def test_rounds_up(self):
            self.assertEqual(self.estimator.minutes("depot", "mill"), 11)

        def test_bike_profile(self):
            self.estimator.minutes("depot", "mill", "bike")
            self.service.duration.assert_called_once_with("depot", "mill", profile="cycling")

        def test_same_place(self):
            self.assertEqual(self.estimator.minutes("mill", "mill"), 0)
            self.service.duration.assert_not_called()

        def test_unknown_vehicle(self):
            with self.assertRaises(ValueError):
                self.estimator.minutes("depot", "mill", "boat")

        def test_round(self):
            round_ = Round("depot", ["mill", "quay"])
            self.assertEqual(duration(round_, self.estimator), 41)
            self.assertTrue(fits_shift(round_, self.estimator, 41))
            self.assertFalse(fits_shift(round_, self.estimator, 40))

        def test_repeated_leg_is_cached(self):
            self.estimator.minutes("depot", "mill")
            self.assertEqual(self.estimator.minutes("depot", "mill"), 11)
            self.service.duration.assert_called_once()

        def test_return_leg_is_asked_separately(self):
            self.service.duration.side_effect = [60, 180]
            self.assertEqual(self.estimator.minutes("depot", "mill"), 1)
            self.assertEqual(self.estimator.minutes("mill", "depot"), 3)
  routes/estimator.py: |
    import math

    VEHICLES = {"van": "driving", "bike": "cycling"}


    class Estimator:
        def __init__(self, service):
            self.service = service
            self._cache = {}

        def minutes(self, origin, destination, vehicle="van"):
            if vehicle not in VEHICLES:
                raise ValueError(f"unknown vehicle: {vehicle}")
            if origin == destination:
                return 0
            key = (origin, destination)
            if key not in self._cache:
                seconds = self.service.duration(origin, destination, profile=VEHICLES[vehicle])
                self._cache[key] = math.ceil(seconds / 60)
            return self._cache[key]
