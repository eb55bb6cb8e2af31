package app.coffer.app;

import app.coffer.json.JsonException;
import app.coffer.json.JsonObject;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code settings.json} holds. Fields that a newer version wrote are kept. */
public final class Settings {
    /** Goes up only with a change that an older version could not ignore. */
    static final int VERSION = 1;

    static final Settings EMPTY = new Settings(new JsonObject().put("version", VERSION), List.of());

    private static final int MOST_BACKUPS = 20;

    private final JsonObject json;
    private final List<VaultEntry> vaults;

    private Settings(JsonObject json, List<VaultEntry> vaults) {
        this.json = json;
        this.vaults = List.copyOf(vaults);
    }

    static Settings fromJson(JsonObject json) throws JsonException {
        var vaults = new ArrayList<VaultEntry>();
        for (var vault : json.list("vaults", JsonObject.class)) {
            vaults.add(new VaultEntry(vault));
        }
        return new Settings(json, vaults);
    }

    JsonObject toJson() {
        return json.copy().put("vaults", vaults.stream().map(VaultEntry::toJson).toList());
    }

    public Preferences preferences() {
        return Preferences.fromJson(json);
    }

    public Settings with(Preferences preferences) {
        return new Settings(preferences.writeTo(json.copy(), preferences()), vaults);
    }

    /** The latest first. They are a convenience, so a list that cannot be read counts as empty. */
    public List<BackupChoices> backups() {
        try {
            var backups = new ArrayList<BackupChoices>();
            for (var backup : json.list("backups", JsonObject.class)) {
                backups.add(BackupChoices.fromJson(backup));
            }
            return backups;
        } catch (JsonException _) {
            return List.of();
        }
    }

    /** Replaces those of the same folder. */
    public Settings with(BackupChoices latest) {
        var others = backups().stream().filter(backup -> !backup.folder().equals(latest.folder()));
        var kept = Stream.concat(Stream.of(latest), others).limit(MOST_BACKUPS);
        return new Settings(
                json.copy().put("backups", kept.map(BackupChoices::toJson).toList()), vaults);
    }

    public List<VaultEntry> vaults() {
        return vaults;
    }

    public Optional<VaultEntry> vaultAt(Path path) {
        return vaults.stream().filter(vault -> vault.path().equals(path)).findFirst();
    }

    public Optional<VaultEntry> vaultNamed(String name) {
        var wanted = Normalizer.normalize(name, Normalizer.Form.NFC);
        return vaults.stream()
                .filter(vault ->
                        Normalizer.normalize(vault.name(), Normalizer.Form.NFC).equals(wanted))
                .findFirst();
    }

    /** Replaces the entry of the same path, or adds it at the end. */
    public Settings with(VaultEntry entry) {
        var changed = new ArrayList<>(vaults);
        changed.replaceAll(vault -> vault.path().equals(entry.path()) ? entry : vault);
        if (vaultAt(entry.path()).isEmpty()) {
            changed.add(entry);
        }
        return new Settings(json, changed);
    }

    public Settings without(Path path) {
        return new Settings(
                json,
                vaults.stream().filter(vault -> !vault.path().equals(path)).toList());
    }
}
