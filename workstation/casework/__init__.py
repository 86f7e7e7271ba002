"""Cases: originals, marks, examiners' records, stored assessments and the audit trail."""
