package app.coffer.ui.kit;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.AccessibleRole;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.Scene;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the focus where the person is working. When a control is hidden or disabled, JavaFX hands its focus to whichever
 * comes next, which may be a button that deletes, or a field that would show a password.
 */
public final class Focus {
    /** The style of a control that a screen starts at. */
    static final String FIRST = "first";

    /** The style of a control that may be handed the focus. */
    static final String SAFE = "safe-focus";

    private final Scene scene;

    /** What is around the focused control, the nearest first. One that has been removed no longer knows. */
    private List<Parent> around = List.of();

    private Focus(Scene scene) {
        this.scene = scene;
    }

    public static void keepIn(Scene scene) {
        scene.focusOwnerProperty().subscribe(new Focus(scene)::moved);
    }

    /** Focuses where work in this area starts, if it has such a place. Returns whether it has. */
    public static boolean enter(Parent area) {
        // A control that has just appeared has its parts only once it has its style.
        area.applyCss();
        var start = Stream.of(SAFE, FIRST)
                .flatMap(style -> area.lookupAll("." + style).stream())
                .filter(Focus::isUsable)
                .findFirst();
        start.ifPresent(Node::requestFocus);
        return start.isPresent();
    }

    private void moved(@Nullable Node from, @Nullable Node to) {
        if (from != null && !isUsable(from)) {
            var areas = around;
            Platform.runLater(() -> recover(areas));
        }
        around = Stream.iterate(to == null ? null : to.getParent(), Objects::nonNull, Node::getParent)
                .toList();
    }

    private void recover(List<Parent> areas) {
        var owner = scene.getFocusOwner();
        if (owner != null && isHarmless(owner)) {
            return;
        }
        for (var area : areas) {
            if (isUsable(area) && enter(area)) {
                return;
            }
        }
    }

    private static boolean isHarmless(Node node) {
        return node.getStyleClass().contains(SAFE)
                || node.getStyleClass().contains(FIRST)
                || node.getAccessibleRole() == AccessibleRole.TAB_ITEM;
    }

    private static boolean isUsable(Node node) {
        return node.getScene() != null
                && !node.isDisabled()
                && Stream.iterate(node, Objects::nonNull, Node::getParent).allMatch(Node::isVisible);
    }
}
