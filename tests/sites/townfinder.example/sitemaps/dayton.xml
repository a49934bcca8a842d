<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>https://townfinder.example/dayton/restaurants/</loc></url>
<url><loc>https://townfinder.example/dayton/hotels/</loc></url>
<url><loc>https://townfinder.example/dayton/beauty-salons/</loc></url>
<url><loc>https://townfinder.example/dayton/car-repair/</loc></url>
<url><loc>https://townfinder.example/dayton/dentists/</loc></url>
<url><loc>https://townfinder.example/dayton/plumbers/</loc></url>
<url><loc>https://townfinder.example/dayton/lawyers/</loc></url>
<url><loc>https://townfinder.example/dayton/gyms/</loc></url>
<url><loc>https://townfinder.example/dayton/bakeries/</loc></url>
<url><loc>https://townfinder.example/dayton/florists/</loc></url>
</urlset>
