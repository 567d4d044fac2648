request: Rename Ticket.owner to Ticket.assignee, the word that the rest of the product uses.
why: One use of the old name is left in the escalation code, where assigning to it now creates a stray attribute, so escalated tickets are no longer handed to the duty lead.
base:
  pyproject.toml: |
    [project]
    name = "helpdesk"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  helpdesk/__init__.py: |
    """Support tickets and their notifications."""
  helpdesk/tickets.py: |
    from dataclasses import dataclass, field


    @dataclass
    class Ticket:
        number: int
        subject: str
        priority: str = "normal"
        owner: str | None = None
        closed: bool = False
        history: list = field(default_factory=list)


    def assign(ticket, agent, notifier):
        if ticket.closed:
            raise ValueError("the ticket is closed")
        ticket.owner = agent
        ticket.history.append(f"assigned to {agent}")
        notifier.send(agent, f"#{ticket.number} is yours: {ticket.subject}")


    def queue_for(tickets, agent):
        """The agent's open tickets, urgent ones first."""
        mine = [t for t in tickets if t.owner == agent and not t.closed]
        return sorted(mine, key=lambda t: (t.priority != "urgent", t.number))
  helpdesk/escalation.py: |
    LIMIT_HOURS = {"low": 72, "normal": 24}


    def overdue(ticket, age_hours):
        limit = LIMIT_HOURS.get(ticket.priority)
        return not ticket.closed and limit is not None and age_hours > limit


    def escalate(ticket, age_hours, duty_lead, notifier):
        """Make an overdue ticket urgent and hand it to the duty lead."""
        if not overdue(ticket, age_hours):
            return False
        ticket.priority = "urgent"
        ticket.owner = duty_lead
        ticket.history.append(f"escalated after {age_hours} hours")
        notifier.send(duty_lead, f"#{ticket.number} was escalated")
        return True
  tests/test_helpdesk.py: |
    from unittest import TestCase, mock

    from helpdesk.escalation import escalate
    from helpdesk.tickets import Ticket, assign, queue_for

    AGENT = "agent@example.com"
    LEAD = "lead@example.com"


    class HelpdeskTests(TestCase):
        def setUp(self):
            self.notifier = mock.Mock()
            self.ticket = Ticket(7, "Printer jam")

        def test_assign(self):
            assign(self.ticket, AGENT, self.notifier)
            self.assertEqual(self.ticket.owner, AGENT)
            self.notifier.send.assert_called_once_with(AGENT, "#7 is yours: Printer jam")

        def test_closed_tickets_cannot_be_assigned(self):
            self.ticket.closed = True
            self.assertRaises(ValueError, assign, self.ticket, AGENT, self.notifier)

        def test_queue_puts_urgent_first(self):
            tickets = [Ticket(1, "a", "low", AGENT), Ticket(2, "b", "urgent", AGENT), self.ticket]
            self.assertEqual([t.number for t in queue_for(tickets, AGENT)], [2, 1])

        def test_overdue_ticket_is_escalated(self):
            self.assertTrue(escalate(self.ticket, 30, LEAD, self.notifier))
            self.assertEqual(self.ticket.priority, "urgent")
            self.notifier.send.assert_called_once_with(LEAD, "#7 was escalated")

        def test_recent_ticket_is_left_alone(self):
            self.assertFalse(escalate(self.ticket, 24, LEAD, self.notifier))
            self.notifier.send.assert_not_called()
right:
  helpdesk/tickets.py: |
    from dataclasses import dataclass, field


    @dataclass
    class Ticket:
        number: int
        subject: str
        priority: str = "normal"
        assignee: str | None = None
        closed: bool = False
        history: list = field(default_factory=list)


    def assign(ticket, agent, notifier):
        if ticket.closed:
            raise ValueError("the ticket is closed")
        ticket.assignee = agent
        ticket.history.append(f"assigned to {agent}")
        notifier.send(agent, f"#{ticket.number} is yours: {ticket.subject}")


    def queue_for(tickets, agent):
        """The agent's open tickets, urgent ones first."""
        mine = [t for t in tickets if t.assignee == agent and not t.closed]
        return sorted(mine, key=lambda t: (t.priority != "urgent", t.number))
  helpdesk/escalation.py: |
    LIMIT_HOURS = {"low": 72, "normal": 24}


    def overdue(ticket, age_hours):
        limit = LIMIT_HOURS.get(ticket.priority)
        return not ticket.closed and limit is not None and age_hours > limit


    def escalate(ticket, age_hours, duty_lead, notifier):
        """Make an overdue ticket urgent and hand it to the duty lead."""
        if not overdue(ticket, age_hours):
            return False
        ticket.priority = "urgent"
        ticket.assignee = duty_lead
        ticket.history.append(f"escalated after {age_hours} hours")
        notifier.send(duty_lead, f"#{ticket.number} was escalated")
        return True
  tests/test_helpdesk.py: |
    from unittest import TestCase, mock

    from helpdesk.escalation import escalate
    from helpdesk.tickets import Ticket, assign, queue_for

    AGENT = "agent@example.com"
    LEAD = "lead@example.com"


    class HelpdeskTests(TestCase):
        def setUp(self):
            self.notifier = mock.Mock()
            self.ticket = Ticket(7, "Printer jam")

        def test_assign(self):
            assign(self.ticket, AGENT, self.notifier)
            self.assertEqual(self.ticket.assignee, AGENT)
            self.notifier.send.assert_called_once_with(AGENT, "#7 is yours: Printer jam")

        def test_closed_tickets_cannot_be_assigned(self):
            self.ticket.closed = True
            self.assertRaises(ValueError, assign, self.ticket, AGENT, self.notifier)

        def test_queue_puts_urgent_first(self):
            tickets = [Ticket(1, "a", "low", AGENT), Ticket(2, "b", "urgent", AGENT), self.ticket]
            self.assertEqual([t.number for t in queue_for(tickets, AGENT)], [2, 1])

        def test_overdue_ticket_is_escalated(self):
            self.assertTrue(escalate(self.ticket, 30, LEAD, self.notifier))
            self.assertEqual(self.ticket.priority, "urgent")
            self.notifier.send.assert_called_once_with(LEAD, "#7 was escalated")

        def test_recent_ticket_is_left_alone(self):
            self.assertFalse(escalate(self.ticket, 24, LEAD, self.notifier))
            self.notifier.send.assert_not_called()
wrong:
  helpdesk/tickets.py: |
    from dataclasses import dataclass, field


    @dataclass
    class Ticket:
        number: int
        subject: str
        priority: str = "normal"
        assignee: str | None = None
        closed: bool = False
        history: list = field(default_factory=list)


    def assign(ticket, agent, notifier):
        if ticket.closed:
            raise ValueError("the ticket is closed")
        ticket.assignee = agent
        ticket.history.append(f"assigned to {agent}")
        notifier.send(agent, f"#{ticket.number} is yours: {ticket.subject}")


    def queue_for(tickets, agent):
        """The agent's open tickets, urgent ones first."""
        mine = [t for t in tickets if t.assignee == agent and not t.closed]
        return sorted(mine, key=lambda t: (t.priority != "urgent", t.number))
  tests/test_helpdesk.py: |
    from unittest import TestCase, mock

    from helpdesk.escalation import escalate
    from helpdesk.tickets import Ticket, assign, queue_for

    AGENT = "agent@example.com"
    LEAD = "lead@example.com"


    class HelpdeskTests(TestCase):
        def setUp(self):
            self.notifier = mock.Mock()
            self.ticket = Ticket(7, "Printer jam")

        def test_assign(self):
            assign(self.ticket, AGENT, self.notifier)
            self.assertEqual(self.ticket.assignee, AGENT)
            self.notifier.send.assert_called_once_with(AGENT, "#7 is yours: Printer jam")

        def test_closed_tickets_cannot_be_assigned(self):
            self.ticket.closed = True
            self.assertRaises(ValueError, assign, self.ticket, AGENT, self.notifier)

        def test_queue_puts_urgent_first(self):
            tickets = [Ticket(1, "a", "low", AGENT), Ticket(2, "b", "urgent", AGENT), self.ticket]
            self.assertEqual([t.number for t in queue_for(tickets, AGENT)], [2, 1])

        def test_overdue_ticket_is_escalated(self):
            self.assertTrue(escalate(self.ticket, 30, LEAD, self.notifier))
            self.assertEqual(self.ticket.priority, "urgent")
            self.notifier.send.assert_called_once_with(LEAD, "#7 was escalated")

        def test_recent_ticket_is_left_alone(self):
            self.assertFalse(escalate(self.ticket, 24, LEAD, self.notifier))
            self.notifier.send.assert_not_called()
