/** Ways to spell an ID in a URL. Each has one strict parser, which accepts one spelling for each ID. */
@NullMarked
package io.firnid.text;

import org.jspecify.annotations.NullMarked;
