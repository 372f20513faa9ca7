"""The public kit for readers and writers: text layout, XML, colours, unpacking and patching."""
