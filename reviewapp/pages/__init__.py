"""What every page is built from: access, navigation, paging and forms."""
