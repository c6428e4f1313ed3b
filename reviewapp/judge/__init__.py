"""The optional judge: any OpenAI-compatible endpoint. Until an admin turns it on, no text is sent anywhere."""
