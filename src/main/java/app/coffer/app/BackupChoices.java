package app.coffer.app;

import app.coffer.json.JsonException;
import app.coffer.json.JsonObject;
import java.nio.file.Path;
import java.util.List;

/** How a folder was last backed up from the window. Both paths are real ones. */
public record BackupChoices(Path folder, Path destination, List<String> excludes, boolean delete) {
    static BackupChoices fromJson(JsonObject json) throws JsonException {
        return new BackupChoices(
                json.path("folder"),
                json.path("destination"),
                json.list("excludes", String.class),
                json.flag("delete"));
    }

    JsonObject toJson() {
        return new JsonObject()
                .put("folder", folder)
                .put("destination", destination)
                .put("excludes", excludes)
                .put("delete", delete);
    }
}
