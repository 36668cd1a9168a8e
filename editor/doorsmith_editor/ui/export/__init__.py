"""The Export dialog and the Banks panel."""
