"""What users give: bytes, typed data, settings, groupings and folders."""
