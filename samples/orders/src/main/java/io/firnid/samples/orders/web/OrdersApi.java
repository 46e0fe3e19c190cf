package io.firnid.samples.orders.web;

import io.firnid.PublicId;
import io.firnid.samples.orders.store.Line;
import io.firnid.samples.orders.store.OrderPage;
import io.firnid.samples.orders.store.OrderService;
import io.firnid.samples.orders.store.OrderView;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.net.URI;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/orders")
class OrdersApi {
    record NewOrder(@NotEmpty @Size(max = 50) List<@NotNull @Valid Line> items) {}

    private final OrderService orders;

    OrdersApi(OrderService orders) {
        this.orders = orders;
    }

    @GetMapping
    OrderPage list(Principal user, @RequestParam(required = false) @Nullable PublicId before) {
        return orders.list(user.getName(), before);
    }

    @GetMapping("/{id}")
    OrderView find(@PathVariable PublicId id) {
        return orders.find(id);
    }

    @PostMapping(consumes = MediaType.APPLICATION_JSON_VALUE)
    ResponseEntity<OrderView> place(Principal user, @RequestBody @Valid NewOrder order) {
        OrderView placed = orders.place(user.getName(), order.items(), null);
        return ResponseEntity.created(URI.create("/api/orders/" + placed.id())).body(placed);
    }

    @ResponseStatus(HttpStatus.BAD_REQUEST)
    @ExceptionHandler({MethodArgumentNotValidException.class, HttpMessageNotReadableException.class})
    Map<String, String> badOrder() {
        return Map.of("error", "Send 1 to 50 items, each with a product and a quantity. " + Line.RULE);
    }
}
