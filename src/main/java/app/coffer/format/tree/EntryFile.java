package app.coffer.format.tree;

import app.coffer.api.Kind;
import app.coffer.format.DirectoryId;
import app.coffer.format.Layout;
import app.coffer.format.StoredName;
import app.coffer.os.sync.ClientFiles;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The one stored file that carries an entry's meaning: a file's contents, a link's target or a folder's ID. Renaming
 * or deleting it is the step that commits.
 *
 * @param content the content folder, relative to the vault folder
 * @param node the entry's name in the content folder
 * @param inner the entry file's name inside the node, or null if the node is itself the file
 * @param standsFor set if this is no stored file, but stands in for the entry that a folder has lost
 */
record EntryFile(
        Kind kind,
        String content,
        String node,
        @Nullable String inner,
        @Nullable DirectoryId standsFor) {
    /** The kinds that a node can hold, in the order in which one hides another. */
    static final List<Kind> KINDS = List.of(Kind.FOLDER, Kind.LINK, Kind.FILE);

    EntryFile(Kind kind, String content, String node, @Nullable String inner) {
        this(kind, content, node, inner, null);
    }

    /** Its path lies in the folder's own content folder, and names no file. */
    static EntryFile standIn(String content, DirectoryId id) {
        return new EntryFile(Kind.FOLDER, content, Layout.FOLDER_FILE, null, id);
    }

    /** Where an entry of this kind and name belongs. */
    static EntryFile regular(Kind kind, String content, StoredName name) {
        return new EntryFile(
                kind, content, name.node(), kind == Kind.FILE && !name.isShortened() ? null : innerName(kind));
    }

    static String innerName(Kind kind) {
        return switch (kind) {
            case FOLDER -> Layout.FOLDER_FILE;
            case LINK -> Layout.LINK_FILE;
            case FILE, OTHER -> Layout.CONTENTS_FILE;
        };
    }

    /** What a file inside a node carries, going by the start of its name, so that conflicted copies count too. */
    static @Nullable Kind kindOfInner(String name) {
        for (var kind : KINDS) {
            var regular = innerName(kind);
            if (name.regionMatches(0, regular, 0, regular.indexOf('.')) && name.contains(Layout.ENTRY_SUFFIX)) {
                return kind;
            }
        }
        return null;
    }

    /** The stored folder that holds the entry file. */
    String folder() {
        return inner == null ? content : content + "/" + node;
    }

    String file() {
        return inner == null ? node : inner;
    }

    String path() {
        return folder() + "/" + file();
    }

    EntryFile withFile(String file) {
        return inner == null ? new EntryFile(kind, content, file, null) : new EntryFile(kind, content, node, file);
    }

    boolean isPlaceholder() {
        return !ClientFiles.behindPlaceholder(file()).equals(file());
    }

    boolean isStandIn() {
        return standsFor != null;
    }

    /** A deletion calls it for each folder above, and a record's own is slow until it has been optimised. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EntryFile that
                && kind == that.kind
                && node.equals(that.node)
                && content.equals(that.content)
                && Objects.equals(inner, that.inner)
                && Objects.equals(standsFor, that.standsFor);
    }

    @Override
    public int hashCode() {
        return 31 * node.hashCode() + content.hashCode();
    }
}
