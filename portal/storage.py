from django.core.files.storage import FileSystemStorage


class UploadStorage(FileSystemStorage):
    def get_valid_name(self, name: str) -> str:
        """An export's name is its source's title, and what a sheet's row is matched by, so it keeps its spaces."""
        return name
