package salvo;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Gives each ship a column of its own, and fires at the cells in a shuffled order. */
class Player {
    private static final List<String> NAMES = List.of("CARRIER", "BATTLESHIP", "DESTROYER", "SUBMARINE");
    private final List<Set<Map<String, Integer>>> intact = new ArrayList<>();
    private final List<Map<String, Integer>> targets = new ArrayList<>();

    private static Map<String, Integer> cell(int x, int y) {
        return Map.of("x", x, "y", y);
    }

    List<Object> setup(JsonNode given) {
        for (int x = 0; x < given.get("width").asInt(); x++) {
            for (int y = 0; y < given.get("height").asInt(); y++) targets.add(cell(x, y));
        }
        Collections.shuffle(targets, new Random(1));
        List<Object> fleet = new ArrayList<>();
        for (String name : NAMES) {
            int length = 6 - NAMES.indexOf(name);
            for (int made = 0; made < given.get("fleet-spec").get(name).asInt(); made++) {
                Set<Map<String, Integer>> ship = new HashSet<>();
                for (int y = 0; y < length; y++) ship.add(cell(fleet.size(), y));
                intact.add(ship);
                fleet.add(Map.of("coord", cell(fleet.size(), 0), "length", length, "direction", "VERTICAL"));
            }
        }
        return fleet;
    }

    List<Object> takeShots() {
        List<Object> salvo = new ArrayList<>();
        for (Set<?> ship : intact) {
            if (!ship.isEmpty() && !targets.isEmpty()) salvo.add(targets.remove(targets.size() - 1));
        }
        return salvo;
    }

    List<Object> reportDamage(JsonNode shots) {
        List<Object> hits = new ArrayList<>();
        for (JsonNode shot : shots) {
            Map<String, Integer> cell = cell(shot.get("x").asInt(), shot.get("y").asInt());
            for (Set<?> ship : intact) {
                if (ship.remove(cell)) hits.add(cell);
            }
        }
        return hits;
    }
}
