package app.coffer.fs.trash;

import static java.util.Objects.requireNonNull;

import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.api.Notice;
import app.coffer.api.TreePath;
import app.coffer.fs.FileTree;
import app.coffer.fs.Listing;
import app.coffer.fs.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An entry on the drive as it is now. A folder is listed when its entries are first asked for. */
final class Present {
    private final FileTree tree;
    private final Kind kind;
    private @Nullable Present parent;
    private @Nullable Name name;
    private @Nullable Node folder;
    private @Nullable Map<Name, Present> children;
    private List<Notice> gaps = List.of();
    private @Nullable FsException failure;

    private Present(FileTree tree, Kind kind, @Nullable Present parent, @Nullable Name name) {
        this.tree = tree;
        this.kind = kind;
        this.parent = parent;
        this.name = name;
    }

    static Present rootOf(FileTree tree) {
        var root = new Present(tree, Kind.FOLDER, null, null);
        root.folder = tree.root();
        return root;
    }

    Kind kind() {
        return kind;
    }

    /** The root has none. */
    Present parent() {
        return requireNonNull(parent);
    }

    Name name() {
        return requireNonNull(name);
    }

    TreePath path() {
        var names = new ArrayList<Name>();
        for (var entry = this; entry.parent != null; entry = entry.parent) {
            names.add(entry.name());
        }
        return new TreePath(names.reversed());
    }

    Node node() throws FsException {
        var node =
                folder != null ? folder : tree.lookup(parent().node(), name()).node();
        folder = node.kind() == Kind.FOLDER ? node : null;
        return node;
    }

    /** Empty if it cannot be listed, of which {@link #failure} then tells. */
    Map<Name, Present> children() {
        if (children == null) {
            children = new TreeMap<>();
            try {
                var listing = kind == Kind.FOLDER ? tree.list(node()) : new Listing(List.of(), List.of());
                gaps = listing.gaps();
                for (var item : listing.items()) {
                    if (parent != null || !FileTree.isTrash(item.name())) {
                        children.put(item.name(), new Present(tree, item.kind(), this, item.name()));
                    }
                }
            } catch (FsException e) {
                failure = e;
            }
        }
        return children;
    }

    List<Notice> gaps() {
        return gaps;
    }

    @Nullable
    FsException failure() {
        return failure;
    }

    /** Of an entry that has just been made in this folder. */
    Present add(Name childName, Kind childKind) {
        var child = new Present(tree, childKind, this, childName);
        children().put(childName, child);
        return child;
    }

    void movedTo(Present newParent, Name newName) {
        removed();
        parent = newParent;
        name = newName;
        newParent.children().put(newName, this);
    }

    void removed() {
        parent().children().remove(name());
    }
}
