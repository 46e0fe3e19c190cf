package io.firnid.samples.orders.web;

import io.firnid.samples.orders.store.NoSuchOrderException;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.resource.NoResourceFoundException;

/** One answer for an unknown ID, a malformed one and somebody else's, so that none tells whether an order exists. */
@ControllerAdvice
class NotFound {
    @ExceptionHandler({
        NoSuchOrderException.class,
        AccessDeniedException.class,
        MethodArgumentTypeMismatchException.class,
        NoResourceFoundException.class
    })
    Object notFound(HttpServletRequest request) {
        return request.getRequestURI().startsWith("/api/")
                ? ResponseEntity.status(HttpStatus.NOT_FOUND)
                        .contentType(MediaType.APPLICATION_JSON)
                        .body(Map.of("error", "No such order."))
                : new ModelAndView("not-found", HttpStatus.NOT_FOUND);
    }
}
