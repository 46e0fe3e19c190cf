package io.firnid.samples.orders.web;

import io.firnid.PublicId;
import io.firnid.samples.orders.store.ShortLinkService;
import io.firnid.spring.web.ShortKeyText;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

@Controller
class ShortLinks {
    private final ShortLinkService links;

    ShortLinks(ShortLinkService links) {
        this.links = links;
    }

    @PostMapping("/orders/{id}/short-link")
    String shorten(
            @PathVariable PublicId id,
            @RequestParam(required = false) @Nullable PublicId before,
            RedirectAttributes next) {
        next.addFlashAttribute("shortKey", links.codeOf(id));
        return "redirect:/orders/" + id + (before == null ? "" : "?before=" + before);
    }

    @GetMapping("/s/{code}")
    String follow(@PathVariable @ShortKeyText String code) {
        return "redirect:/orders/" + links.follow(code).id();
    }
}
