"""A model as planner, repairer and gap closer."""
