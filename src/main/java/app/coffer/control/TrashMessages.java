package app.coffer.control;

import app.coffer.fs.trash.TrashSettings;
import app.coffer.json.JsonException;
import app.coffer.json.JsonObject;
import app.coffer.storage.Kind;
import app.coffer.tasks.Job;
import app.coffer.tasks.JobEvent;
import java.time.Duration;

/** The fields of the trash's jobs and events. */
final class TrashMessages {
    private static final String WHAT = "what";

    private TrashMessages() {}

    static JsonObject write(Job.OnTrash job, JsonObject json) {
        return switch (job) {
            case Job.TrashList _ -> json.put(WHAT, "list");
            case Job.TrashEmpty _ -> json.put(WHAT, "empty");
            case Job.TrashRestore restore ->
                json.put(WHAT, "restore")
                        .put("path", restore.path().toString())
                        .put("to", restore.to().toString())
                        .put(
                                "until",
                                restore.until() == null ? null : restore.until().toString());
            case Job.TrashSetup setup ->
                json.put(WHAT, "setup")
                        .put("on", setup.on())
                        .put("seconds", setup.age() == null ? null : setup.age().toSeconds())
                        .put("bytes", setup.bytes());
        };
    }

    static Job job(JsonObject json) throws JsonException {
        return switch (json.text(WHAT)) {
            case "list" -> new Job.TrashList();
            case "empty" -> new Job.TrashEmpty();
            case "restore" ->
                new Job.TrashRestore(
                        JobMessages.path(json, "path"),
                        JobMessages.path(json, "to"),
                        json.has("until") ? json.instant("until") : null);
            case "setup" ->
                new Job.TrashSetup(
                        json.has("on") ? json.flag("on") : null,
                        json.has("seconds") ? Duration.ofSeconds(json.number("seconds")) : null,
                        json.has("bytes") ? json.number("bytes") : null);
            default -> throw JobMessages.unknownJob();
        };
    }

    static JsonObject write(JobEvent.OfTrash event, JsonObject json) {
        return switch (event) {
            case JobEvent.Trashed item ->
                json.put(WHAT, "item")
                        .put("path", item.path())
                        .put("deletedAt", item.deletedAt().toString())
                        .put("kind", item.kind())
                        .put("size", item.size());
            case JobEvent.Restored done ->
                json.put(WHAT, "restored")
                        .put("path", done.path())
                        .put("files", done.files())
                        .put("left", done.left());
            case JobEvent.TrashState(var settings, var keeping) ->
                json.put(WHAT, "state")
                        .put("on", settings.on())
                        .put("seconds", settings.age().toSeconds())
                        .put("bytes", settings.bytes())
                        .put("keeping", keeping);
        };
    }

    static JobEvent event(JsonObject json) throws JsonException {
        return switch (json.text(WHAT)) {
            case "item" ->
                new JobEvent.Trashed(
                        json.text("path"),
                        json.instant("deletedAt"),
                        json.constant("kind", Kind.class),
                        json.number("size"));
            case "restored" -> new JobEvent.Restored(json.text("path"), json.number("files"), json.number("left"));
            case "state" ->
                new JobEvent.TrashState(
                        new TrashSettings(
                                json.flag("on"), Duration.ofSeconds(json.number("seconds")), json.number("bytes")),
                        json.flag("keeping"));
            default -> throw JobMessages.unknownEvent();
        };
    }
}
