package salvo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintStream;
import java.net.Socket;
import java.util.Map;

/** Speaks the protocol over TCP. It needs Jackson on the class path. */
public class Driver {
    public static void main(String[] args) throws IOException {
        ObjectMapper mapper = new ObjectMapper();
        Player player = new Player();
        try (Socket socket = new Socket(args[0], Integer.parseInt(args[1]))) {
            PrintStream out = new PrintStream(socket.getOutputStream());
            MappingIterator<JsonNode> requests = mapper.readerFor(JsonNode.class).readValues(socket.getInputStream());
            while (requests.hasNext()) {
                JsonNode request = requests.next();
                String method = request.get("method-name").asText();
                JsonNode given = request.get("arguments");
                Object arguments = switch (method) {
                    case "join" -> Map.of("name", "s02", "game-type", "SINGLE");
                    case "setup" -> Map.of("fleet", player.setup(given));
                    case "take-shots" -> Map.of("coordinates", player.takeShots());
                    case "report-damage" -> Map.of("coordinates", player.reportDamage(given.get("coordinates")));
                    default -> "void";
                };
                out.println(mapper.writeValueAsString(Map.of("method-name", method, "arguments", arguments)));
            }
        }
    }
}
